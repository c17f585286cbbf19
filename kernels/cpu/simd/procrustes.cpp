// Alignment, one shape to a lane.
#include "kernels/math/procrustes.hpp"

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

void align_pack(const AlignTask& task, Index first, Pack* shape, Pack* target) {
  const int moved = task.aligned != nullptr ? task.points : 0;
  Index items[lanes];
  const double* rows[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    items[lane] = lesser(first + lane, task.count - 1);
    rows[lane] = task.shapes + items[lane] * 3 * task.points;
  }
  rows_to_lanes(rows, 3 * greater(task.fitted, moved), [&](int i, Pack values) { shape[i] = values; });

  if (task.choices != nullptr) {
    for (int lane = 0; lane < lanes; ++lane)
      rows[lane] = task.targets + Index{task.choices[items[lane]]} * 3 * task.fitted;
    rows_to_lanes(rows, 3 * task.fitted, [&](int i, Pack values) { target[i] = values; });
  }

  const Gaps<Pack> gaps = align<Pack>(shape, target, task.fitted, moved, [&](int i, const Triple<Pack>& point) {
    for (int axis = 0; axis < 3; ++axis) shape[3 * i + axis] = point[axis];
  });
  for (int lane = 0; lane < lanes; ++lane) {
    if (task.mismatch != nullptr) task.mismatch[items[lane]] = gaps.rms.lane(lane);
    if (task.max_gap != nullptr) task.max_gap[items[lane]] = gaps.largest.lane(lane);
  }
  if (moved > 0) {
    double* aligned[lanes];
    for (int lane = 0; lane < lanes; ++lane) aligned[lane] = task.aligned + items[lane] * 3 * moved;
    lanes_to_rows(aligned, 3 * moved, [&](int i) { return shape[i]; });
  }
}

}  // namespace

void schedule(const Workers& workers, const AlignTask& task) {
  workers.for_ranges(divide_up<Index>(task.count, lanes), 16, [&](Index first, Index last) {
    const Scratch<Pack> shape(Index{3} * task.points), target(Index{3} * task.fitted);
    for (int i = 0; i < 3 * task.fitted; ++i) target.data()[i] = task.targets[i];
    for (Index pack = first; pack < last; ++pack) align_pack(task, pack * lanes, shape.data(), target.data());
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
