// Alignment, one shape to a thread. Each reads its own row from start to end, so the cache wastes none of a line.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

template <int Dimensions>
struct Align {
  AlignTask task;

  __device__ void operator()(Index item) const {
    const Index row = item * Dimensions * task.points;
    const double* const shape = task.shapes + row;
    const int choice = task.choices != nullptr ? task.choices[item] : 0;
    const double* const target = task.targets + choice * Dimensions * task.fitted;
    const auto placement =
        place_on<double, Dimensions>(shape, target, task.fitted, sizes_for(task.scale, task.sizes != nullptr));
    const Gaps<double> gaps = align(placement, shape, target, task.fitted, task.aligned != nullptr ? task.points : 0,
                                    [&](int i, const Position<double, Dimensions>& point) {
                                      for (int axis = 0; axis < Dimensions; ++axis)
                                        task.aligned[row + Dimensions * i + axis] = point[axis];
                                    });
    if (task.mismatch != nullptr) task.mismatch[item] = gaps.rms;
    if (task.max_gap != nullptr) task.max_gap[item] = gaps.largest;
    if (task.sizes != nullptr) task.sizes[item] = placement.size;
  }
};

}  // namespace

void schedule(Gpu& gpu, const AlignTask& task) {
  with_form_dimensions(task.dimensions, [&](auto dimensions) {
    for_each_thread(gpu, task.count, Align<decltype(dimensions)::value>{task});
  });
}

void schedule(Gpu& gpu, const AlignedSumTask& task) {
  const FormRows& forms = task.forms;
  const Index columns = Index{forms.landmarks} * forms.dimensions;
  const auto aligned = gpu.scratch<double>(forms.count * columns);
  const auto sizes = gpu.scratch<double>(forms.count), ones = gpu.scratch<double>(forms.count);
  schedule(gpu, AlignTask{forms.coordinates, forms.count, forms.landmarks, forms.landmarks, task.target, nullptr,
                          nullptr, nullptr, aligned.get(), forms.dimensions, task.scale, sizes.get()});
  schedule(gpu, IndicatorTask{nullptr, nullptr, forms.count, 1, ones.get()});
  schedule(gpu, WeightedSumsTask{aligned.get(), forms.count, columns, ones.get(), 1, task.sums});
  if (task.scale) schedule(gpu, WeightedSumsTask{sizes.get(), forms.count, 1, ones.get(), 1, task.sums + columns});
}

}  // namespace facewright::kernels::inline FW_TARGET
