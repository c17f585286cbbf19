// Form matrices, one pair of landmarks to a thread. A warp reads neighbouring landmarks of the same form.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/form_matrix.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct LandmarkPair {
  int i, j;
};

/// Counted from the end, the rows of the upper triangle have 1, 2, 3, ... pairs.
FW_INLINE LandmarkPair pair_at(int landmarks, int place) {
  const int from_end = pair_count(landmarks) - 1 - place;
  const int row = static_cast<int>((root(8.0 * from_end + 1) - 1) / 2);
  return {landmarks - 2 - row, landmarks - 1 - (from_end - triangle(row))};
}

template <int Dimensions>
struct MeasurePair {
  FormMatrixTask task;

  __device__ void operator()(Index item) const {
    const int landmarks = task.forms.landmarks, pairs = pair_count(landmarks);
    const LandmarkPair pair = pair_at(landmarks, static_cast<int>(item % pairs));
    const double* const form = task.forms.coordinates + item / pairs * Dimensions * landmarks;
    task.distances[item] = landmark_distance<double, Dimensions>(form, pair.i, pair.j);
  }
};

template <int Dimensions>
struct SumPairOverBlock {
  FormMomentsTask task;
  double* block_sums;

  __device__ void operator()(Index item) const {
    const int landmarks = task.forms.landmarks, pairs = pair_count(landmarks);
    const LandmarkPair pair = pair_at(landmarks, static_cast<int>(item % pairs));
    const double reference = landmark_distance<double, Dimensions>(task.reference, pair.i, pair.j);
    const Index first = item / pairs * forms_in_a_block;
    Moments<double> moments;
    for (Index form = first; form < lesser(first + forms_in_a_block, task.forms.count); ++form) {
      const double* const shape = task.forms.coordinates + form * Dimensions * landmarks;
      moments.add(landmark_distance<double, Dimensions>(shape, pair.i, pair.j) - reference);
    }
    block_sums[2 * item] = moments.sum;
    block_sums[2 * item + 1] = moments.squares;
  }
};

}  // namespace

void schedule(Gpu& gpu, const FormMatrixTask& task) {
  with_form_dimensions(task.forms.dimensions, [&](auto dimensions) {
    for_each_thread(gpu, task.forms.count * pair_count(task.forms.landmarks),
                    MeasurePair<decltype(dimensions)::value>{task});
  });
}

void schedule(Gpu& gpu, const FormMomentsTask& task) {
  const Index blocks = divide_up(task.forms.count, forms_in_a_block), pairs = pair_count(task.forms.landmarks);
  const auto block_sums = gpu.scratch<double>(blocks * pairs * 2);
  with_form_dimensions(task.forms.dimensions, [&](auto dimensions) {
    for_each_thread(gpu, blocks * pairs, SumPairOverBlock<decltype(dimensions)::value>{task, block_sums.get()});
  });
  schedule(gpu, BlockSumTask{block_sums.get(), blocks, 2 * pairs, task.sums});
}

}  // namespace facewright::kernels::inline FW_TARGET
