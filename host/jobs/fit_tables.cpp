// How each person, each group and each number of sizes is served.
#include <fmt/core.h>

#include <cmath>

#include "host/io/csv_writer.hpp"
#include "host/jobs/tables.hpp"
#include "kernels/core/find_all.hpp"

namespace facewright::jobs {
namespace {

const std::string& id_of(const Workload& work, const SizedFace& face) { return work.population.faces[face.face].id; }

void write_assignments(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  std::string header = "face,size,membership,mismatch_mm,max_gap_mm,fits";
  for (std::size_t size = 1; size <= sizing.sizes.size(); ++size) header += fmt::format(",membership_{}", size);
  header += ",indeterminate,outlier,repairs,custom,second_size,second_mismatch_mm";
  for (const Region region : all_regions) header += fmt::format(",{0}_off_face_mm,{0}_outward_mm", name(region));
  const bool has_skin = !sizing.skin_gaps.empty();
  if (has_skin) header += ",skin_gap_rms_mm,skin_gap_max_mm,skin_gap_min_mm";

  io::write_csv(work.executor, std::move(file), header, std::ssize(sizing.faces), [&](Index row, io::CsvText& csv) {
    const SizedFace& face = sizing.faces[row];
    std::array<double, 2 * region_count + 3> gaps{};
    std::size_t count = 0;
    for (const Offset& offset : face.offsets) {
      for (const double gap : {offset.off_face, offset.outward}) gaps[count++] = gap;
    }
    if (has_skin) {
      const SkinGap& skin = sizing.skin_gaps[row];
      for (const double gap : {skin.rms, skin.widest, skin.deepest}) gaps[count++] = gap;
    }
    csv.row(id_of(work, face), face.size + 1, sizing.memberships(row, face.size), face.mismatch, face.max_gap,
            face.fits, sizing.memberships.row(row), face.indeterminate, face.outlier, describe(face.repairs),
            face.custom, face.second_size < 0 ? NAN : face.second_size + 1.0, face.second_mismatch,
            std::span<const double>(gaps).first(count));
  });
}

void write_custom(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  const Array<Index> rows = kernels::find_all(work.executor.workers(), std::ssize(sizing.faces),
                                              [&](Index row) { return sizing.faces[row].custom; });
  io::write_csv(work.executor, std::move(file), "face,size,mismatch_mm,max_gap_mm,length_mm,width_mm", std::ssize(rows),
                [&](Index i, io::CsvText& csv) {
                  const SizedFace& face = sizing.faces[rows[i]];
                  csv.row(id_of(work, face), face.size + 1, face.mismatch, face.max_gap, face.measures.length,
                          face.measures.width);
                });
}

std::string fit_columns() {
  std::string header;
  for (const std::string_view prefix : {"", "held_out_"}) {
    header += fmt::format("{0}mean_mismatch_mm,{0}fit_percent,", prefix);
    for (const int mm : tabled_tolerances) header += fmt::format("{}within_{}mm_percent,", prefix, mm);
  }
  return header + "tolerance_mm,tolerance_basis";
}

std::vector<double> fit_fields(const FitFigures& fit, const std::optional<FitFigures>& held_out) {
  std::vector<double> fields;
  const auto add = [&](const FitFigures& figures) {
    fields.push_back(figures.mean_mismatch);
    fields.push_back(figures.percent_fitted);
    for (const int mm : tabled_tolerances) fields.push_back(figures.percent_within(mm));
  };
  add(fit);
  const std::size_t each = fields.size();
  if (held_out) add(*held_out);
  fields.resize(2 * each, NAN);
  return fields;
}

void write_groups(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  std::string header =
      fmt::format("column,value,faces,custom,{},fit_low_percent,fit_high_percent,badly_served", fit_columns());
  for (std::size_t size = 1; size <= sizing.sizes.size(); ++size)
    header += fmt::format(",tariff_{0}_percent,tariff_{0}_low_percent,tariff_{0}_high_percent", size);
  io::write_csv(work.executor, std::move(file), header, 1 + std::ssize(sizing.groups),
                [&](Index row, io::CsvText& csv) {
                  const GroupFit& group = row == 0 ? sizing.everyone : sizing.groups[row - 1];
                  std::vector<double> tariffs;
                  for (const Share& tariff : group.tariffs)
                    tariffs.insert(tariffs.end(), {tariff.percent, tariff.low, tariff.high});
                  csv.row(group.column, row == 0 ? "everyone" : group.value, group.faces, group.custom,
                          fit_fields(group.fit, group.held_out), sizing.limits.tolerance, name(sizing.limits.basis),
                          group.fitted.low, group.fitted.high, group.badly_served, tariffs);
                });
}

void write_sweep(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  const std::string header =
      fmt::format("sizes,features,{},xie_beni,partition_coefficient,safety_factor,chosen", fit_columns());
  io::write_csv(work.executor, std::move(file), header, std::ssize(sizing.sweep), [&](Index row, io::CsvText& csv) {
    const SweepStep& step = sizing.sweep[row];
    csv.row(step.sizes, step.features, fit_fields(step.fit, step.held_out), sizing.limits.tolerance,
            name(sizing.limits.basis), step.xie_beni, step.partition_coefficient, step.safety_factor,
            step.sizes == std::ssize(sizing.sizes));
  });
}

void write_flow(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_csv(work.executor, std::move(file), "from_sizes,from_size,to_sizes,to_size,faces", std::ssize(sizing.sweep),
                [&](Index row, io::CsvText& csv) {
                  const Matrix& flow = sizing.sweep[row].flow;
                  for (Index from = 0; from < flow.rows; ++from) {
                    for (Index to = 0; to < flow.columns; ++to) {
                      if (flow(from, to) > 0)
                        csv.row(flow.rows, from + 1, flow.columns, to + 1, static_cast<Index>(flow(from, to)));
                    }
                  }
                });
}

}  // namespace

std::vector<ResultFile<Sizing>> fit_tables(bool with_sweep) {
  std::vector<ResultFile<Sizing>> files = {
      {"assignments.csv", write_assignments}, {"custom.csv", write_custom}, {"groups.csv", write_groups}};
  if (with_sweep) files.insert(files.end(), {{"sweep.csv", write_sweep}, {"flow.csv", write_flow}});
  return files;
}

void write_plug_ranking(const Workload& work, const AssignOutcome& outcome, io::OutputFile file) {
  const PlugRanking& ranking = outcome.ranking;
  io::write_csv(work.executor, std::move(file), "face,rank,plug,mismatch_mm,max_gap_mm,fits",
                std::ssize(ranking.matches), [&](Index row, io::CsvText& csv) {
                  const PlugMatch& match = ranking.matches[row];
                  csv.row(id_of(work, outcome.sizing.faces[row / ranking.per_face]), row % ranking.per_face + 1,
                          outcome.library.faces[match.plug].id, match.mismatch, match.max_gap, match.fits);
                });
}

}  // namespace facewright::jobs
