// Form matrices, one form to a lane.
#include "kernels/math/form_matrix.hpp"

#include "kernels/cpu/simd/block_sums.hpp"
#include "kernels/cpu/simd/pack.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

template <int Dimensions>
void measure_pack(const FormMatrixTask& task, Index first, Pack* shape) {
  const int landmarks = task.forms.landmarks, pairs = pair_count(landmarks);
  const double* rows[lanes];
  double* matrices[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    const Index form = lesser(first + lane, task.forms.count - 1);
    rows[lane] = task.forms.coordinates + form * Dimensions * landmarks;
    matrices[lane] = task.distances + form * pairs;
  }
  rows_to_lanes(rows, Dimensions * landmarks, [&](int i, Pack values) { shape[i] = values; });
  int i = 0, j = 0;
  lanes_to_rows(matrices, pairs, [&](int /*pair*/) FW_INLINE_LAMBDA {
    if (++j == landmarks) j = ++i + 1;
    return landmark_distance<Pack, Dimensions>(shape, i, j);
  });
}

/// A coordinate's packs for a whole block, and one more so that coordinates do not share a set of the cache.
constexpr int block_stride = forms_in_a_block / lanes + 1;

/// The block is turned on its side once. Then each pair's sums stay in registers for all of its forms.
template <int Dimensions>
void sum_moments(const FormMomentsTask& task, Index first, Index last, Pack* block, double* totals) {
  const int landmarks = task.forms.landmarks, columns = Dimensions * landmarks;
  const int packs = static_cast<int>(divide_up<Index>(last - first, lanes));
  for (int pack = 0; pack < packs; ++pack) {
    const double* rows[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      // Spare lanes take the reference, which adds nothing.
      const Index form = first + Index{pack} * lanes + lane;
      rows[lane] = form < last ? task.forms.coordinates + form * columns : task.reference;
    }
    rows_to_lanes(rows, columns, [&](int i, Pack values) FW_INLINE_LAMBDA { block[i * block_stride + pack] = values; });
  }
  for (int i = 0; i < landmarks; ++i) {
    for (int j = i + 1; j < landmarks; ++j) {
      const Pack reference = landmark_distance<double, Dimensions>(task.reference, i, j);
      Moments<Pack> moments;
      for (int pack = 0; pack < packs; ++pack)
        moments.add(landmark_distance<Pack, Dimensions>(Strided<Pack>{block + pack, block_stride}, i, j) - reference);
      *totals++ = sum_lanes(moments.sum);
      *totals++ = sum_lanes(moments.squares);
    }
  }
}

}  // namespace

void schedule(const Workers& workers, const FormMatrixTask& task) {
  const auto measure = task.forms.dimensions == 2 ? measure_pack<2> : measure_pack<3>;
  workers.for_ranges(divide_up<Index>(task.forms.count, lanes), 16, [&](Index first, Index last) {
    const Scratch<Pack> shape(Index{task.forms.dimensions} * task.forms.landmarks);
    for (Index pack = first; pack < last; ++pack) measure(task, pack * lanes, shape.data());
  });
}

void schedule(const Workers& workers, const FormMomentsTask& task) {
  const auto sum_block = task.forms.dimensions == 2 ? sum_moments<2> : sum_moments<3>;
  add_by_blocks<Pack>(workers, task.forms.count, forms_in_a_block, Index{2} * pair_count(task.forms.landmarks),
                      Index{block_stride} * task.forms.landmarks * task.forms.dimensions, task.sums,
                      [&](auto... block) { sum_block(task, block...); });
}

}  // namespace facewright::kernels::inline FW_TARGET
