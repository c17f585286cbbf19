#include "facewright/fuzzy_c_means.hpp"

#include <algorithm>
#include <limits>

#include "host/cluster/fuzzy_search.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"
#include "kernels/core/table.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr double least_lowered_fuzziness = 1.03;

/// Halves m - 1 for as long as centres merge, unless the user has fixed m.
Optimum find_separate_centres(const Executor& executor, const FuzzyTable& table, const FuzzyOptions& options,
                              FuzzyReport& report) {
  for (report.fuzziness = options.fuzziness.value_or(usual_fuzziness);;) {
    const FuzzySettings settings = fuzzy_settings(table, options, report.fuzziness);
    if (auto best = search(executor, table, settings, options.restarts, report.search_steps)) return *best;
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

}  // namespace

void validate(const FuzzyOptions& options) {
  constexpr double greatest_fuzziness = 20;
  require_between("the number of clusters", options.clusters, 1, max_clusters);
  require_between("the number of restarts", options.restarts, 1, max_restarts);
  require_between("the number of rows to search", options.search_rows, options.clusters,
                  std::numeric_limits<Index>::max());
  require_above("the clustering tolerance", options.tolerance, 0, 1);
  if (options.fuzziness) require_above("the fuzziness", *options.fuzziness, 1, greatest_fuzziness);
}

FuzzyClustering fuzzy_c_means(const Executor& executor, View<const double> table, int dimensions,
                              const FuzzyOptions& options, View<const Index> training) {
  validate(options);
  require_between("the number of dimensions", dimensions, 1, max_cluster_dimensions);
  const Index rows = table.size() / dimensions;
  require_size("the table", table.size(), std::max<Index>(rows, 1) * dimensions);
  const int clusters = options.clusters;
  const bool all_train = training.empty();
  const Index trained = all_train ? rows : training.size();

  FuzzyClustering result;
  const FuzzyTable prepared(executor, all_train ? table : gather_rows(executor, table.data(), dimensions, training),
                            dimensions, options);
  const Optimum best = find_separate_centres(executor, prepared, options, result.report);
  result.report.objective = best.objective;
  result.report.restarts_at_best = best.restarts;
  result.centres = in_table_coordinates(best.centres, prepared.mean());

  result.memberships = {executor, rows * clusters};
  result.labels = {executor, rows};
  const auto centres = upload(executor, result.centres.values);
  run(executor, MembershipTask{table.data(), rows, dimensions, centres.data(),
                               fuzzy_settings(prepared, options, result.report.fuzziness), result.memberships.data(),
                               result.labels.data()});

  result.representatives.resize(clusters);
  for (int k = 0; k < clusters; ++k) {
    run(executor, LargestRowTask{result.memberships.data() + k, clusters, all_train ? nullptr : training.data(),
                                 trained, &result.representatives[k]});
  }
  const auto selected = gather_rows(executor, result.memberships.data(), clusters, training);
  double squares = 0;
  run(executor,
      SumOfSquaresTask{all_train ? result.memberships.data() : selected.data(), trained * clusters, &squares});
  result.report.partition_coefficient = squares / static_cast<double>(trained);
  return result;
}

}  // namespace facewright
