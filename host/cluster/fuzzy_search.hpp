// The best optimum of fuzzy c-means over many restarts, for one value of m.
#pragma once

#include <optional>

#include "host/cluster/fuzzy_table.hpp"

namespace facewright {

struct Optimum {
  Centres centres;
  double objective = 0;
  int restarts = 1;  ///< That reached it
};

kernels::FuzzySettings fuzzy_settings(const FuzzyTable& table, const FuzzyOptions& options, double fuzziness);

/// Empty if two of the best optimum's centres have merged. Adds the restarts' steps to `steps`. One more run
/// goes from `hint`, unless that is empty.
std::optional<Optimum> search(const Executor& executor, const FuzzyTable& table, const kernels::FuzzySettings& settings,
                              const FuzzyOptions& options, const Centres& hint, Index& steps);

/// The same for k-means, whose centres cannot merge.
Optimum search_crisply(const Executor& executor, const FuzzyTable& table, const FuzzyOptions& options);

/// fuzzy_c_means and k_means for any table: the subsample holds its furthest rows, and one fuzzy run starts from the
/// crisp centres.
std::pair<FuzzyClustering, CrispClustering> cluster_both_ways(const Executor& executor, View<const double> table,
                                                              int dimensions, const FuzzyOptions& options,
                                                              View<const Index> training, View<const double> weights);

}  // namespace facewright
