// Fuzzy c-means from many random starts. Threads and devices change the result only by rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "facewright/buffer.hpp"

namespace facewright {

inline constexpr int max_clusters = 64;
inline constexpr int max_cluster_dimensions = 64;
inline constexpr int max_restarts = 100'000;
inline constexpr double usual_fuzziness = 2;

struct FuzzyOptions {
  int clusters = 6;
  /// The exponent m, above 1. If unset it is 2, lowered for as long as centres merge. If set, merging is an error.
  std::optional<double> fuzziness;
  int restarts = 256;
  /// A restart ends when a step moves no membership by this much. The best is then polished to 1e-12.
  double tolerance = 1e-6;
  /// With more rows than this, restarts search a seeded subsample, and each distinct optimum is finished on all rows.
  Index search_rows = 4096;
  /// Momentum reaches the same optima in several times fewer steps. Without it each step is the textbook one.
  bool accelerate = true;
  std::uint64_t seed = 1;
  int finalists = max_restarts;  ///< The most optima of a subsample to finish, best first
  /// Two centres have merged if they are within a tenth of the RMS radius of the whole table; or, with this, of their
  /// own rows. That lets tight clusters stand side by side where others are far away.
  bool merge_by_own_rows = false;
};

/// Throws OptionError for the first option that is out of range.
void validate(const FuzzyOptions& options);

/// How a clustering went.
struct FuzzyReport {
  double fuzziness = 0;  ///< The exponent that was used
  double objective = 0;
  double partition_coefficient = 0;
  /// The objective for each row, over the squared distance between the two closest centres. NaN for one cluster.
  double xie_beni = 0;
  int restarts_at_best = 0;
  Index search_steps = 0;  ///< Summed over the restarts
};

struct Memberships {
  Buffer<double> memberships;  ///< (rows, clusters)
  Buffer<int> labels;          ///< Each row's cluster of highest membership
};

struct FuzzyClustering : Memberships {
  Matrix centres;                      ///< (clusters, dimensions), ordered by their first coordinate
  std::vector<Index> representatives;  ///< Each cluster's row of highest membership
  FuzzyReport report;
};

/// Clusters a table of shape (rows, dimensions). Rows listed in `training` place the centres, or all rows if it is
/// empty; every row gets memberships. `weights` is empty, or has a positive number for each row that places the
/// centres. Throws OptionError if the rows cannot keep that many centres apart.
FuzzyClustering fuzzy_c_means(const Executor& executor, View<const double> table, int dimensions,
                              const FuzzyOptions& options = {}, View<const Index> training = {},
                              View<const double> weights = {});

struct CrispClustering {
  Matrix centres;  ///< As for FuzzyClustering
  Buffer<int> labels;
  double objective = 0;  ///< The weighted sum of squared distances to the nearest centre
  int restarts_at_best = 0;
};

/// The same search for k-means, which is the limit as m falls to 1. It ignores the fuzziness and the tolerance.
CrispClustering k_means(const Executor& executor, View<const double> table, int dimensions,
                        const FuzzyOptions& options = {}, View<const Index> training = {},
                        View<const double> weights = {});

/// For the rows of a table, against centres that are already placed.
Memberships fuzzy_memberships(const Executor& executor, View<const double> table, const Matrix& centres,
                              double fuzziness);

}  // namespace facewright
