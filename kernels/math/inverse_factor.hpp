// The inverse of a tile's Cholesky factor. With it, the rest of a tiled factorisation and its solves are products.
#pragma once

#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Does one item of the task in `work`, which may be that item's own inverse. Eliminating below each pivot builds the
/// inverse in the columns that it clears. Each thread keeps to its own columns.
template <class Team>
FW_ROUTINE void invert_factor(const Team& team, const InverseFactorTask& task, Index item, double* work) {
  const int order = static_cast<int>(task.tiles.rows);
  const double* const tile = task.tiles.item(item).data;
  for (int i = 0; i < order; ++i) {
    FW_SHARE(team, j, order) work[i * order + j] = tile[i * order + j];
  }
  FW_SHARE(team, j, order) work[j * order + j] -= task.shifts[item];

  bool definite = true;
  for (int k = 0; k < order && definite; ++k) {
    team.sync();
    const double* const pivot_row = work + k * order;
    definite = pivot_row[k] > least_correlation_pivot;
    const double inverse = definite ? reciprocal(pivot_row[k]) : 0;
    for (int i = k + 1; i < order; ++i) {
      double* const row = work + i * order;
      const double factor = pivot_row[i] * inverse;
      FW_SHARE(team, j, order) row[j] -= factor * pivot_row[j];
      if (k % team.size() == team.rank()) row[k] = -factor;
    }
  }

  double* const result = task.inverses.item(item).data;
  for (int i = 0; i < order; ++i) {
    const double scale = definite ? reciprocal_root(work[i * order + i]) : 0;
    FW_SHARE(team, j, order) result[i * order + j] = j < i ? scale * work[i * order + j] : j == i ? scale : 0;
  }
  if (!definite && team.rank() == 0) task.failed[item] = 1;
}

}  // namespace facewright::kernels::inline FW_TARGET
