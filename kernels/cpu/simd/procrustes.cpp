// Alignment, one shape to a lane.
#include "kernels/math/procrustes.hpp"

#include "kernels/cpu/simd/block_sums.hpp"
#include "kernels/cpu/simd/pack.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

template <int Dimensions>
void align_pack(const AlignTask& task, Index first, Pack* shape, Pack* target) {
  const int moved = task.aligned != nullptr ? task.points : 0;
  Index items[lanes];
  const double* rows[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    items[lane] = lesser(first + lane, task.count - 1);
    rows[lane] = task.shapes + items[lane] * Dimensions * task.points;
  }
  rows_to_lanes(rows, Dimensions * greater(task.fitted, moved), [&](int i, Pack values) { shape[i] = values; });

  if (task.choices != nullptr) {
    for (int lane = 0; lane < lanes; ++lane)
      rows[lane] = task.targets + Index{task.choices[items[lane]]} * Dimensions * task.fitted;
    rows_to_lanes(rows, Dimensions * task.fitted, [&](int i, Pack values) { target[i] = values; });
  }

  const auto placement =
      place_on<Pack, Dimensions>(shape, target, task.fitted, sizes_for(task.scale, task.sizes != nullptr));
  const Gaps<Pack> gaps = align(placement, shape, target, task.fitted, moved, [&](int i, const auto& point) {
    for (int axis = 0; axis < Dimensions; ++axis) shape[Dimensions * i + axis] = point[axis];
  });
  for (int lane = 0; lane < lanes; ++lane) {
    if (task.mismatch != nullptr) task.mismatch[items[lane]] = gaps.rms.lane(lane);
    if (task.max_gap != nullptr) task.max_gap[items[lane]] = gaps.largest.lane(lane);
    if (task.sizes != nullptr) task.sizes[items[lane]] = placement.size.lane(lane);
  }
  if (moved > 0) {
    double* aligned[lanes];
    for (int lane = 0; lane < lanes; ++lane) aligned[lane] = task.aligned + items[lane] * Dimensions * moved;
    lanes_to_rows(aligned, Dimensions * moved, [&](int i) { return shape[i]; });
  }
}

/// Two registers, since a rotation is one long chain of arithmetic. In 3D there would be too few for its matrices.
template <int Dimensions>
using SummingPack = Packs<Dimensions == 2 ? 2 : 1>;

template <int Dimensions>
void sum_aligned(const AlignedSumTask& task, Index first, Index last, SummingPack<Dimensions>* scratch,
                 double* totals) {
  using Value = SummingPack<Dimensions>;
  constexpr int width = Value::registers * lanes;
  const int landmarks = task.forms.landmarks, columns = Dimensions * landmarks;
  Value* __restrict const shape = scratch;
  Value* __restrict const sums = scratch + columns;
  for (int i = 0; i <= columns; ++i) sums[i] = 0.0;
  for (; first < last; first += width) {
    FW_UNROLL
    for (int part = 0; part < Value::registers; ++part) {
      const double* rows[lanes];
      for (int lane = 0; lane < lanes; ++lane)
        rows[lane] = task.forms.coordinates + lesser(first + Index{part} * lanes + lane, last - 1) * columns;
      rows_to_lanes(rows, columns,
                    [&](int i, Pack values) FW_INLINE_LAMBDA { shape[i].parts[part] = values.parts[0]; });
    }
    auto placement = place_on<Value, Dimensions>(shape, task.target, landmarks, sizes_for(task.scale, false));
    if (first + width > last) {
      Value is_real = 0.0;
      for (int lane = 0; lane < last - first; ++lane) is_real.set_lane(lane, 1);
      placement.resize(is_real);
      placement.size *= is_real;
    }
    for (int i = 0; i < landmarks; ++i) {
      const auto point = placement(point_of<Value, Dimensions>(shape, i));
      FW_UNROLL
      for (int axis = 0; axis < Dimensions; ++axis) sums[Dimensions * i + axis] += point[axis];
    }
    sums[columns] += placement.size;
  }
  for (int i = 0; i <= columns; ++i) {
    totals[i] = 0;
    for (int lane = 0; lane < width; ++lane) totals[i] += sums[i].lane(lane);
  }
}

}  // namespace

void schedule(const Workers& workers, const AlignTask& task) {
  const auto align_one = task.dimensions == 2 ? align_pack<2> : align_pack<3>;
  workers.for_ranges(divide_up<Index>(task.count, lanes), 16, [&](Index first, Index last) {
    const Scratch<Pack> shape(Index{task.dimensions} * task.points), target(Index{task.dimensions} * task.fitted);
    for (int i = 0; i < task.dimensions * task.fitted; ++i) target.data()[i] = task.targets[i];
    for (Index pack = first; pack < last; ++pack) align_one(task, pack * lanes, shape.data(), target.data());
  });
}

void schedule(const Workers& workers, const AlignedSumTask& task) {
  const Index width = Index{task.forms.landmarks} * task.forms.dimensions + 1;
  with_form_dimensions(task.forms.dimensions, [&](auto dimensions) {
    add_form_blocks<SummingPack<dimensions()>>(workers, task.forms.count, width, 2 * width, task.sums,
                                               [&](auto... block) { sum_aligned<dimensions()>(task, block...); });
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
