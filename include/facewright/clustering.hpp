// Clusters the rows of any table (thesis 4.5): fuzzy c-means, with k-means beside it. Arrays are on the host.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/fuzzy_c_means.hpp"
#include "facewright/klt.hpp"

namespace facewright {

/// With the KLT. Without it, max_cluster_dimensions.
inline constexpr int max_table_columns = 4096;

enum class ColumnScaling {
  none,
  standard,  ///< By the standard deviation, whose divisor is the number of rows or their total weight
  range,     ///< By the greatest less the least
};

enum class Metric {
  euclidean,
  mahalanobis,  ///< The weighting matrix is the inverse of the covariance, with that same divisor
};

struct ClusterRange {
  int fewest = 2, most = 2;
};

/// The steps go in this order: scaling, the weighting matrix, the KLT, the metric.
struct ClusterOptions {
  /// Fewer optima are finished than in sizing, since k-means has hundreds.
  FuzzyOptions fuzzy = {.clusters = 3, .finalists = 8, .merge_by_own_rows = true};
  std::optional<ClusterRange> sweep;  ///< Numbers of clusters to give validity indices for
  bool choose_from_sweep = false;     ///< Take the one with the least Xie-Beni index, and not `fuzzy.clusters`
  ColumnScaling scaling = ColumnScaling::none;
  /// A of Eq. 4.5, row by row: d² = (x - v)ᵀ A (x - v). It is symmetric and positive definite. Empty: the identity.
  std::vector<double> weighting_matrix;
  int components = 0;  ///< Of the KLT. 0: no KLT
  Metric metric = Metric::euclidean;
};

/// Throws OptionError for the first option that is out of range for a table of this width.
void validate(const ClusterOptions& options, int columns);

/// An index is NaN where it has no meaning, or where that many clusters could not be kept apart.
struct Validity {
  int clusters = 0;
  double fuzziness, objective;
  double partition_coefficient, partition_entropy, xie_beni;
  double k_means_objective, calinski_harabasz;
};

struct Partition {
  Matrix centres;  ///< (clusters, columns), in the table's own units
  Array<int> labels;
  std::vector<Index> counts;
  std::vector<double> shares;  ///< Of the total weight
  int restarts_at_best = 0;
};

struct TableClustering {
  Partition fuzzy;  ///< In order of the first column
  Partition crisp;  ///< Each cluster has the number of the fuzzy one that it shares most with
  Matrix memberships;
  std::vector<Index> representatives;  ///< Each fuzzy cluster's row of highest membership
  double agreement = 0;                ///< The share of the weight that has one label in both
  Validity validity{};
  std::vector<Validity> sweep;
  std::optional<KltBasis> klt;
  Matrix scores;  ///< The KLT's, if there is one
  double variance_kept = 1;
  std::vector<std::string> notes;
};

/// The table has shape (rows, columns). `weights` is empty, or has a number of 0 or more for each row; a row of
/// weight 0 is only given its memberships. Throws InputError for a number that is not finite, and as fuzzy_c_means
/// does.
TableClustering cluster_table(const Executor& executor, std::span<const double> table, int columns,
                              const ClusterOptions& options = {}, std::span<const double> weights = {});

std::string_view name(ColumnScaling scaling);
std::string_view name(Metric metric);

}  // namespace facewright
