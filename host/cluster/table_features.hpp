// Turns a table's columns into the coordinates in which plain distances are the wanted ones.
#pragma once

#include "facewright/clustering.hpp"

namespace facewright {

struct TableFeatures {
  Buffer<double> rows;  ///< Centred
  int dimensions = 0;
  double total_squares = 0;  ///< Σ weight · |row|²
  std::optional<KltBasis> klt;
  Matrix scores;
  double variance_kept = 1;
};

/// There is a weight for every row.
TableFeatures table_features(const Executor& executor, std::span<const double> table, int columns,
                             const ClusterOptions& options, const Array<double>& weights);

/// L, where LLᵀ is the matrix. Empty unless that is positive definite by a margin.
std::optional<Matrix> lower_factor(std::span<const double> matrix, Index order);

}  // namespace facewright
