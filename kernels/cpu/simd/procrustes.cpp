// Alignment, one shape to a lane.
#include "kernels/math/procrustes.hpp"

#include "kernels/cpu/simd/block_sums.hpp"
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/plane_rows.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

/// In 2D a shape is little work after one long chain of arithmetic, so two registers of them go at once. In 3D there
/// would be too few for the matrices.
template <int Dimensions>
using ShapePack = Packs<Dimensions == 2 ? 2 : 1>;

/// Loads the first `length` numbers of row_of(lane), for each lane.
template <class Value, class RowOf>
FW_INLINE void load_shapes(RowOf row_of, int length, Value* __restrict shape) {
  FW_UNROLL
  for (int part = 0; part < Value::registers; ++part) {
    const double* rows[lanes];
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) rows[lane] = row_of(part * lanes + lane);
    rows_to_lanes(rows, length, [&](int i, Pack values) FW_INLINE_LAMBDA { shape[i].parts[part] = values.parts[0]; });
  }
}

/// For the next pack. Short rows are read in bursts, between which the processor's own prefetching would stand idle.
FW_INLINE void fetch_ahead(const double* rows, Index first, Index count, Index end, int columns) {
  constexpr int longest_short_row = 200, line = 8;
  if (columns > longest_short_row || first + 2 * count > end) return;
  for (Index i = 0; i < count * columns; i += line) __builtin_prefetch(rows + (first + count) * columns + i);
}

template <int Dimensions>
FW_INLINE void align_pack(const AlignTask& task, Index first, ShapePack<Dimensions>* __restrict shape,
                          ShapePack<Dimensions>* __restrict target) {
  using Value = ShapePack<Dimensions>;
  constexpr int width = Value::registers * lanes;
  const int moved = task.aligned != nullptr ? task.points : 0, columns = Dimensions * task.points;
  const auto item = [&](int lane) FW_INLINE_LAMBDA { return lesser(first + lane, task.count - 1); };
  load_shapes([&](int lane) FW_INLINE_LAMBDA { return task.shapes + item(lane) * columns; },
              Dimensions * greater(task.fitted, moved), shape);
  if (task.choices != nullptr) {
    load_shapes([&](int lane) { return task.targets + Index{task.choices[item(lane)]} * Dimensions * task.fitted; },
                Dimensions * task.fitted, target);
  }
  fetch_ahead(task.shapes, first, width, task.count, columns);
  if (moved > 0) fetch_ahead(task.aligned, first, width, task.count, columns);

  const auto placement =
      place_on<Value, Dimensions>(shape, target, task.fitted, sizes_for(task.scale, task.sizes != nullptr));
  const Gaps<Value> gaps =
      align(placement, shape, target, task.fitted, moved, [&](int i, const auto& point) FW_INLINE_LAMBDA {
        FW_UNROLL
        for (int axis = 0; axis < Dimensions; ++axis) shape[Dimensions * i + axis] = point[axis];
      });
  const auto keep = [&](double* results, Value values) FW_INLINE_LAMBDA {
    if (results == nullptr) return;
    if (first + width > task.count) {
      for (int lane = 0; lane < width; ++lane) results[item(lane)] = values.lane(lane);
      return;
    }
    FW_UNROLL
    for (int part = 0; part < Value::registers; ++part)
      store(to_pack(values.parts[part]), results + first + Index{part} * lanes);
  };
  keep(task.mismatch, gaps.rms);
  keep(task.max_gap, gaps.largest);
  keep(task.sizes, placement.size);
  for (int part = 0; part < Value::registers && moved > 0; ++part) {
    double* aligned[lanes];
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) aligned[lane] = task.aligned + item(part * lanes + lane) * columns;
    lanes_to_rows(aligned, columns, [&](int i) FW_INLINE_LAMBDA { return to_pack(shape[i].parts[part]); });
  }
}

template <int Dimensions>
void align_shapes(const Workers& workers, const AlignTask& task) {
  using Value = ShapePack<Dimensions>;
  constexpr int width = Value::registers * lanes;
  workers.for_ranges(divide_up<Index>(task.count, width), 16, [&](Index first, Index last) {
    const AlignTask own = task;  // No store can alias a copy
    const Scratch<Value> shape(Index{Dimensions} * own.points), target(Index{Dimensions} * own.fitted);
    for (int i = 0; i < Dimensions * own.fitted; ++i) target[i] = own.targets[i];
    for (Index pack = first; pack < last; ++pack)
      align_pack<Dimensions>(own, pack * width, shape.data(), target.data());
  });
}

template <int Dimensions>
void sum_aligned(const AlignedSumTask task, Index first, Index last, ShapePack<Dimensions>* scratch, double* totals) {
  using Value = ShapePack<Dimensions>;
  constexpr int width = Value::registers * lanes;
  const int landmarks = task.forms.landmarks, columns = Dimensions * landmarks;
  Value* __restrict const shape = scratch;
  Value* __restrict const sums = scratch + columns;
  for (int i = 0; i <= columns; ++i) sums[i] = 0.0;
  for (; first < last; first += width) {
    load_shapes([&](int lane)
                    FW_INLINE_LAMBDA { return task.forms.coordinates + lesser(first + lane, last - 1) * columns; },
                columns, shape);
    fetch_ahead(task.forms.coordinates, first, width, task.forms.count, columns);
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
    Pack total = 0.0;
    FW_UNROLL
    for (int part = 0; part < Value::registers; ++part) total += to_pack(sums[i].parts[part]);
    totals[i] = sum_lanes(total);
  }
}

bool is_plain_superimposition(const AlignTask& task) {
  return !task.scale && task.fitted == task.points && task.choices == nullptr && task.max_gap == nullptr &&
         task.sizes != nullptr && task.mismatch != nullptr && task.aligned != nullptr && task.aligned != task.shapes;
}

}  // namespace

void schedule(const Workers& workers, const AlignTask& task) {
  const auto align_rows = [&](auto make) {
    workers.for_ranges(task.count, 1024, [&](Index first, Index last) {
      make(task.shapes, task.targets).align(first, last, task.aligned, task.sizes, task.mismatch);
    });
  };
  if (task.dimensions == 2 && is_plain_superimposition(task) && with_plane_rows(task.points, align_rows)) return;
  with_form_dimensions(task.dimensions, [&](auto dimensions) { align_shapes<dimensions()>(workers, task); });
}

void schedule(const Workers& workers, const AlignedSumTask& task) {
  const Index width = Index{task.forms.landmarks} * task.forms.dimensions + 1;
  const auto sum_rows = [&](auto make) {
    add_by_blocks<Pack>(workers, task.forms.count, forms_in_a_block, width, 1, task.sums,
                        [&](Index first, Index last, Pack* /*scratch*/, double* sums) {
                          make(task.forms.coordinates, task.target).sum(first, last, sums);
                          sums[width - 1] = 0;  // Sizes are summed only with scaling
                        });
  };
  if (task.forms.dimensions == 2 && !task.scale && with_plane_rows(task.forms.landmarks, sum_rows)) return;
  with_form_dimensions(task.forms.dimensions, [&](auto dimensions) {
    add_by_blocks<ShapePack<dimensions()>>(workers, task.forms.count, forms_in_a_block, width, 2 * width, task.sums,
                                           [&](auto... block) { sum_aligned<dimensions()>(task, block...); });
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
