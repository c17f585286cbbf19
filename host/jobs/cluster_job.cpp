// Clusters the rows of a table.
#include <fmt/core.h>

#include <set>

#include "facewright/error.hpp"
#include "facewright/form_jobs.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/number_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/table_layout.hpp"
#include "host/io/text.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/reports.hpp"
#include "host/report/cluster_page.hpp"

namespace facewright {
namespace jobs {
namespace {

void write_cluster_assignments(const Executor& executor, const ClusterOutcome& outcome, std::span<const Index> lines,
                               io::OutputFile file) {
  const TableClustering& found = outcome.clustering;
  const std::string header = "id,line,cluster,membership,k_means_cluster" +
                             io::numbered_columns("membership_", found.memberships.columns) +
                             io::numbered_columns("pc", found.scores.columns);
  io::write_csv(executor, std::move(file), header, found.memberships.rows, [&](Index row, io::CsvText& csv) {
    const int label = found.fuzzy.labels[row];
    csv.row(outcome.ids[row], lines[row], label + 1, found.memberships(row, label), found.crisp.labels[row] + 1,
            found.memberships.row(row), found.scores.row(row));
  });
}

void write_cluster_tables(const Executor& executor, const ClusterOutcome& outcome, const io::OutputFolder& folder) {
  const TableClustering& found = outcome.clustering;
  std::string header = "cluster";
  for (const std::string& column : outcome.columns) header += "," + io::csv_field(column);
  header += ",count,share_percent";
  const Partition &fuzzy = found.fuzzy, &crisp = found.crisp;
  io::write_csv(executor, folder.create("centres.csv"), header + ",representative", fuzzy.centres.rows,
                [&](Index k, io::CsvText& csv) {
                  csv.row(k + 1, fuzzy.centres.row(k), fuzzy.counts[k], 100 * fuzzy.shares[k],
                          outcome.ids[found.representatives[k]]);
                });
  io::write_csv(
      executor, folder.create("k_means_centres.csv"), header, crisp.centres.rows,
      [&](Index k, io::CsvText& csv) { csv.row(k + 1, crisp.centres.row(k), crisp.counts[k], 100 * crisp.shares[k]); });
  const std::span<const Validity> steps = found.sweep.empty() ? std::span(&found.validity, 1) : found.sweep;
  io::write_csv(executor, folder.create("validity.csv"),
                "clusters,fuzziness,objective,partition_coefficient,partition_entropy,xie_beni,k_means_objective,"
                "calinski_harabasz",
                std::ssize(steps), [&](Index row, io::CsvText& csv) {
                  const Validity& v = steps[row];
                  csv.row(v.clusters, v.fuzziness, v.objective, v.partition_coefficient, v.partition_entropy,
                          v.xie_beni, v.k_means_objective, v.calinski_harabasz);
                });
  io::write_rejection_table(executor, folder.create("rejected.csv"), outcome.rejected);
}

Json matrix_rows_json(const Matrix& matrix) {
  Json rows = Json::array();
  for (Index row = 0; row < matrix.rows; ++row)
    rows.push_back(std::vector(matrix.row(row).begin(), matrix.row(row).end()));
  return rows;
}

Json table_clustering_json(const ClusterOutcome& outcome) {
  const TableClustering& found = outcome.clustering;
  const Validity& v = found.validity;
  Json json = {{"faces", outcome.table.rows},
               {"rows", outcome.table.rows},
               {"rejected", outcome.rejected.size()},
               {"clusters", v.clusters},
               {"fuzziness", v.fuzziness},
               {"objective", v.objective},
               {"partition_coefficient", v.partition_coefficient},
               {"partition_entropy", v.partition_entropy},
               {"xie_beni", v.xie_beni},
               {"restarts_at_best", found.fuzzy.restarts_at_best},
               {"centres", matrix_rows_json(found.fuzzy.centres)}};
  json["k_means"] = {{"objective", v.k_means_objective},
                     {"calinski_harabasz", v.calinski_harabasz},
                     {"restarts_at_best", found.crisp.restarts_at_best},
                     {"agreement_percent", 100 * found.agreement},
                     {"centres", matrix_rows_json(found.crisp.centres)}};
  if (found.klt) {
    json["klt"] = {{"variance_kept_percent", 100 * found.variance_kept},
                   {"variances", found.klt->variances},
                   {"axes", matrix_rows_json(found.klt->axes)}};
  }
  return json;
}

Json cluster_options_json(const FolderJob& job, const ClusterSettings& settings, const ClusterOptions& options) {
  Json json = {{"columns", settings.columns},   {"missing", job.reading.missing}, {"restarts", options.fuzzy.restarts},
               {"seed", options.fuzzy.seed},    {"scale", name(options.scaling)}, {"components", options.components},
               {"metric", name(options.metric)}};
  if (!options.choose_from_sweep) json["clusters"] = options.fuzzy.clusters;
  if (options.sweep) json["sweep"] = {options.sweep->fewest, options.sweep->most};
  if (options.fuzzy.fuzziness) json["fuzziness"] = *options.fuzzy.fuzziness;
  if (!settings.weights.empty()) json["weights"] = settings.weights;
  if (!options.weighting_matrix.empty()) json["weighting_matrix"] = options.weighting_matrix;
  return {{"table", job.population.string()}, {"options", json}};
}

void require_distinct_columns(std::span<const std::string> columns) {
  std::set<std::string> seen;
  for (const std::string& column : columns) {
    const std::string name = io::column_name(io::trimmed(column));
    if (name.empty()) throw OptionError("a column to cluster on has no name");
    if (!seen.insert(name).second) throw OptionError(fmt::format("the column {} is named twice", io::excerpt(column)));
  }
}

}  // namespace
}  // namespace jobs

ClusterOutcome run_cluster(const FolderJob& job, const ClusterSettings& settings) {
  Stopwatch stopwatch;
  ClusterOptions options = settings.options;
  const int columns = static_cast<int>(settings.columns.size());
  validate(options, columns);
  jobs::require_distinct_columns(settings.columns);
  if (!settings.weighting_table.empty())
    options.weighting_matrix = io::read_square_table(settings.weighting_table, settings.columns);
  validate(options, columns);
  io::OutputFolder folder(job.output,
                          {"cluster", jobs::with_report({"assignments.csv", "centres.csv", "k_means_centres.csv",
                                                         "validity.csv", "rejected.csv"})},
                          job.population);
  folder.protect(settings.weighting_table);

  const jobs::Workload work{{}, Executor(job.execution)};
  io::NumberTable table = io::read_number_table(work.executor, job.population, settings.columns, settings.weights,
                                                settings.id, job.reading);
  stopwatch.lap("reading");

  ClusterOutcome outcome;
  outcome.clustering = cluster_table(work.executor, table.values.values, columns, options, table.weights);
  outcome.columns = settings.columns;
  outcome.table = std::move(table.values);
  outcome.ids = std::move(table.ids);
  outcome.rejected = std::move(table.rejected);
  outcome.notes = notes_on(work);
  outcome.notes.append_range(outcome.clustering.notes);
  if (job.reading.units != Units::mm)
    outcome.notes.emplace_back("--units has no effect here: columns keep their own units");
  stopwatch.lap("clustering");

  jobs::write_cluster_assignments(work.executor, outcome, table.lines, folder.create("assignments.csv"));
  jobs::write_cluster_tables(work.executor, outcome, folder);
  stopwatch.lap("writing");
  jobs::write_page(folder,
                   report::cluster_page(outcome, job.population.filename().string(), jobs::facts_of(outcome, false)));
  stopwatch.lap("report");
  outcome.summary = folder.commit(
      summary_json(work, outcome.notes, stopwatch,
                   {jobs::table_clustering_json(outcome), jobs::cluster_options_json(job, settings, options)}));
  return outcome;
}

}  // namespace facewright
