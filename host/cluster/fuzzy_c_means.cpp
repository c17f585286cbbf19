#include "facewright/fuzzy_c_means.hpp"

#include <algorithm>
#include <limits>

#include "host/cluster/fuzzy_search.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/table.hpp"
#include "kernels/math/fuzzy.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr double least_lowered_fuzziness = 1.03;

/// Halves m - 1 for as long as centres merge, unless the user has fixed m.
Optimum find_separate_centres(const Executor& executor, const FuzzyTable& table, const FuzzyOptions& options,
                              const Centres& hint, FuzzyReport& report) {
  for (report.fuzziness = options.fuzziness.value_or(usual_fuzziness);;) {
    const FuzzySettings settings = fuzzy_settings(table, options, report.fuzziness);
    if (auto best = search(executor, table, settings, options, hint, report.search_steps)) return *best;
    const double lower = (1 + report.fuzziness) / 2;
    if (options.fuzziness) {
      throw OptionError(
          fmt::format("two of the {} centres merge at a fuzziness of {}: lower it, leave it unset, or ask for fewer",
                      options.clusters, report.fuzziness));
    }
    if (lower < least_lowered_fuzziness) {
      throw OptionError(
          fmt::format("the data cannot keep {} centres apart at any fuzziness: ask for fewer", options.clusters));
    }
    report.fuzziness = lower;
  }
}

Matrix in_table_coordinates(const Centres& centres, const std::vector<double>& mean) {
  std::vector<std::vector<double>> rows;
  for (auto row = centres.begin(); row != centres.end(); row += std::ssize(mean))
    rows.emplace_back(row, row + std::ssize(mean));
  std::ranges::sort(rows);
  Matrix matrix(std::ssize(rows), std::ssize(mean));
  for (Index k = 0; k < matrix.rows; ++k) std::ranges::transform(rows[k], mean, matrix.row(k).begin(), std::plus());
  return matrix;
}

Index count_rows(View<const double> table, Index dimensions) {
  require_between("the number of dimensions", dimensions, 1, max_cluster_dimensions);
  const Index rows = table.size() / dimensions;
  require_size("the table", table.size(), std::max<Index>(rows, 1) * dimensions);
  return rows;
}

Weights checked_weights(const Executor& executor, View<const double> weights, Index rows) {
  if (weights.empty()) return {executor, rows};
  require_size("the weights", weights.size(), rows);
  const Array<double> values = download(executor, weights);
  for (const double weight : values) require_above("each weight", weight, 0, 1e100);
  return {executor, values};
}

/// The weighted mean of Σ u².
double partition_coefficient(const Executor& executor, const Buffer<double>& memberships, const Weights& weights) {
  const Index rows = weights.values.size(), clusters = memberships.size() / rows;
  Buffer<double> weighted(executor, memberships.size());
  const auto no_offsets = upload(executor, std::vector<double>(clusters));
  run(executor,
      ScoresTask{memberships.data(), rows, no_offsets.data(), weights.values.data(), clusters, weighted.data()});
  const Matrix products = weighted_sums(executor, held_rows(memberships.data(), clusters, {{0, rows}}), clusters,
                                        [&](Chunk /*all*/, const double* /*rows*/) { return weighted.data(); });
  double trace = 0;
  for (Index k = 0; k < clusters; ++k) trace += products(k, k);
  return trace / weights.total;
}

/// The rows that place the centres.
struct PlacingRows {
  PlacingRows(const Executor& executor, View<const double> table, int dimensions, const FuzzyOptions& options,
              View<const Index> training, View<const double> given_weights, RowsOf kind)
      : rows(training.empty() ? count_rows(table, dimensions) : training.size()),
        weights(checked_weights(executor, given_weights, rows)),
        prepared(executor, training.empty() ? table : gather_rows(executor, table.data(), dimensions, training),
                 weights, dimensions, options, kind) {}

  Index rows;
  Weights weights;
  FuzzyTable prepared;
};

PlacingRows placing_rows(const Executor& executor, View<const double> table, int dimensions,
                         const FuzzyOptions& options, View<const Index> training, View<const double> weights,
                         RowsOf kind) {
  validate(options);
  count_rows(table, dimensions);
  return {executor, table, dimensions, options, training, weights, kind};
}

FuzzyClustering cluster_fuzzily(const Executor& executor, View<const double> table, const FuzzyOptions& options,
                                View<const Index> training, const PlacingRows& rows, const Centres& hint) {
  const auto& [trained, counted, prepared] = rows;
  const int clusters = options.clusters, dimensions = prepared.everyone().dimensions;
  const bool all_train = training.empty();

  FuzzyClustering result;
  FuzzyReport& report = result.report;
  const Optimum best = find_separate_centres(executor, prepared, options, hint, report);
  report.objective = best.objective;
  report.restarts_at_best = best.restarts;
  const double closest = separation(Serial(), best.centres.data(), clusters, dimensions);
  report.xie_beni = clusters > 1 ? best.objective / (counted.total * square(closest)) : NAN;
  result.centres = in_table_coordinates(best.centres, prepared.mean());
  static_cast<Memberships&>(result) = fuzzy_memberships(executor, table, result.centres, report.fuzziness);

  result.representatives.resize(clusters);
  for (int k = 0; k < clusters; ++k) {
    run(executor, LargestRowTask{result.memberships.data() + k, clusters, all_train ? nullptr : training.data(),
                                 trained, &result.representatives[k]});
  }
  const auto selected = gather_rows(executor, result.memberships.data(), clusters, training);
  report.partition_coefficient = partition_coefficient(executor, all_train ? result.memberships : selected, counted);
  return result;
}

CrispClustering label_crisply(const Executor& executor, View<const double> table, const FuzzyTable& prepared,
                              const Optimum& best) {
  Matrix centres = in_table_coordinates(best.centres, prepared.mean());
  Buffer<int> labels = fuzzy_memberships(executor, table, centres, usual_fuzziness).labels;
  return {std::move(centres), std::move(labels), best.objective, best.restarts};
}

}  // namespace

void validate(const FuzzyOptions& options) {
  constexpr double greatest_fuzziness = 20;
  require_between("the number of clusters", options.clusters, 1, max_clusters);
  require_between("the number of restarts", options.restarts, 1, max_restarts);
  require_between("the number of finalists", options.finalists, 1, max_restarts);
  require_between("the number of rows to search", options.search_rows, options.clusters,
                  std::numeric_limits<Index>::max());
  require_above("the clustering tolerance", options.tolerance, 0, 1);
  if (options.fuzziness) require_above("the fuzziness", *options.fuzziness, 1, greatest_fuzziness);
}

Memberships fuzzy_memberships(const Executor& executor, View<const double> table, const Matrix& centres,
                              double fuzziness) {
  validate(FuzzyOptions{.clusters = static_cast<int>(centres.rows), .fuzziness = fuzziness});
  const Index rows = count_rows(table, centres.columns);
  Memberships result{{executor, rows * centres.rows}, {executor, rows}};
  const auto placed = upload(executor, centres.values);
  run(executor,
      MembershipTask{table.data(), rows, static_cast<int>(centres.columns), placed.data(),
                     static_cast<int>(centres.rows), fuzziness, result.memberships.data(), result.labels.data()});
  return result;
}

FuzzyClustering fuzzy_c_means(const Executor& executor, View<const double> table, int dimensions,
                              const FuzzyOptions& options, View<const Index> training, View<const double> weights) {
  const PlacingRows rows = placing_rows(executor, table, dimensions, options, training, weights, RowsOf::faces);
  return cluster_fuzzily(executor, table, options, training, rows, {});
}

CrispClustering k_means(const Executor& executor, View<const double> table, int dimensions, const FuzzyOptions& options,
                        View<const Index> training, View<const double> weights) {
  const PlacingRows rows = placing_rows(executor, table, dimensions, options, training, weights, RowsOf::any_table);
  return label_crisply(executor, table, rows.prepared, search_crisply(executor, rows.prepared, options));
}

std::pair<FuzzyClustering, CrispClustering> cluster_both_ways(const Executor& executor, View<const double> table,
                                                              int dimensions, const FuzzyOptions& options,
                                                              View<const Index> training, View<const double> weights) {
  const PlacingRows rows = placing_rows(executor, table, dimensions, options, training, weights, RowsOf::any_table);
  const Optimum crisp = search_crisply(executor, rows.prepared, options);
  return {cluster_fuzzily(executor, table, options, training, rows, crisp.centres),
          label_crisply(executor, table, rows.prepared, crisp)};
}

}  // namespace facewright
