// The start that energy matrices and their spectra share: from one set's points to its packed kriging system.
#pragma once

#include "kernels/cuda/schedules/team.cuh"
#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Which set a block is working on. Kept in the block's memory, it reaches every warp and costs no registers.
struct Subject {
  Index set;
  int count;
  Status status;
};

/// Loads and standardises a set.
template <class SetsTask>
__device__ __forceinline__ void load_sites(const SetsTask& task, Index set, const Sites<double>& sites,
                                           Subject* subject) {
  const int count = size_of(task.sets, set);
  Block::lead([&](const Warp& warp) {
    const double* const points = coordinates_of(task.sets, set);
    FW_SHARE(warp, i, count) {
      sites.x[i] = points[i * task.sets.dimensions];
      sites.y[i] = points[i * task.sets.dimensions + 1];
      sites.drift(0)[i] = 1;
    }
    const Outcome<double> outcome = standardise(warp, sites, count, task.ranges, task.sills[set]);
    if (warp.rank() == 0) *subject = {set, count, to_status(outcome.code)};
  });
}

/// Fills the first `order` rows of the bordered matrix. Rows past its end are zero.
__device__ __forceinline__ void fill_system(const Sites<double>& sites, int count, int order, double* matrix) {
  for_each_in_triangle(Block(), order, [&](int index, int i, int j) {
    matrix[index] = i < count + drift_terms ? system_entry(sites, count, i, j) : 0;
  });
  Block::sync();
}

}  // namespace facewright::kernels::inline FW_TARGET
