// Tasks whose items are independent and light. Every device runs them with one plain loop: see RowTask.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/math/fit.hpp"
#include "kernels/math/fuzzy.hpp"
#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE void run_row(const SpectrumFeaturesTask& task, Index row) {
  const int modes = (task.sizes != nullptr ? task.sizes[row] : task.capacity) - drift_terms;
  const double* values = task.values + row * (task.capacity - drift_terms);
  const auto ascending = [&](int place) { return task.reciprocals ? -1 / values[place] : -values[modes - 1 - place]; };
  for (int k = 0; k < task.components; ++k) {
    double feature = 0;
    if (modes > 0 && values[0] != 0) {
      const double place = task.percentiles ? (modes - 1.0) * (k + 1) / task.components : greater(modes - 1 - k, 0);
      const int below = static_cast<int>(place);
      feature = ascending(below) + (place - below) * (ascending(lesser(below + 1, modes - 1)) - ascending(below));
    }
    task.features[row * task.components + k] = feature;
  }
}

FW_INLINE void run_row(const FuzzyLayoutTask& task, Index row) {
  const bool real = row < task.rows;
  for (int j = 0; j < task.dimensions; ++j) {
    task.columns[j * task.count + row] = real ? task.table[row * task.dimensions + j] - task.mean[j] : 0;
  }
  task.columns[task.dimensions * task.count + row] = real ? task.weights[row] : 0;
}

FW_INLINE void run_row(const MembershipTask& task, Index row) {
  constexpr double least_square = 1e-280;  // So that a row on a centre is no special case
  const int clusters = task.clusters;
  double* memberships = task.memberships + row * clusters;
  double nearest = infinity;
  int label = 0;
  for (int k = 0; k < clusters; ++k) {
    memberships[k] = least_square + squared_distance(task.table + row * task.dimensions,
                                                     task.centres + k * task.dimensions, task.dimensions);
    label = memberships[k] < nearest ? k : label;
    nearest = lesser(nearest, memberships[k]);
  }
  double total = 0;
  for (int k = 0; k < clusters; ++k) {
    total += memberships[k] = power(nearest / memberships[k], 1 / (task.fuzziness - 1));
  }
  for (int k = 0; k < clusters; ++k) memberships[k] /= total;
  task.labels[row] = label;
}

FW_INLINE void run_row(const ScoresTask& task, Index row) {
  const double weight = task.weights != nullptr ? task.weights[row] : 1;
  for (Index k = 0; k < task.width; ++k) {
    task.scores[row * task.width + k] = weight * (task.products[row * task.width + k] - task.offsets[k]);
  }
}

FW_INLINE void run_row(const IndicatorTask& task, Index row) {
  const double weight = task.weights != nullptr ? task.weights[row] : 1;
  const int label = task.labels != nullptr ? task.labels[row] : 0;
  for (int k = 0; k < task.width; ++k) task.indicators[row * task.width + k] = k == label ? weight : 0;
}

FW_INLINE void run_row(const GatherTask& task, Index row) {
  for (Index j = 0; j < task.columns; ++j) {
    task.gathered[row * task.columns + j] = task.table[task.selection[row] * task.columns + j];
  }
}

/// total[i] += blocks[b][i] for each block b in order, so that no schedule changes the rounding.
struct BlockSumTask {
  const double* blocks;
  Index block_count;
  Index count;
  double* total;
};

FW_INLINE void run_row(const BlockSumTask& task, Index i) {
  double total = task.total[i];
  for (Index block = 0; block < task.block_count; ++block) total += task.blocks[block * task.count + i];
  task.total[i] = total;
}

template <class T>
concept RowTask = requires(const T& task) { run_row(task, task.count); };

}  // namespace facewright::kernels::inline FW_TARGET
