// Alignment, one shape to a thread. Each reads its own row from start to end, so the cache wastes none of a line.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct Align {
  AlignTask task;

  __device__ void operator()(Index item) const {
    const Index row = item * 3 * task.points;
    const double* const shape = task.shapes + row;
    const int choice = task.choices != nullptr ? task.choices[item] : 0;
    const Gaps<double> gaps =
        align<double>(shape, task.targets + choice * 3 * task.fitted, task.fitted,
                      task.aligned != nullptr ? task.points : 0, [&](int i, const Triple<double>& point) {
                        for (int axis = 0; axis < 3; ++axis) task.aligned[row + 3 * i + axis] = point[axis];
                      });
    if (task.mismatch != nullptr) task.mismatch[item] = gaps.rms;
    if (task.max_gap != nullptr) task.max_gap[item] = gaps.largest;
  }
};

}  // namespace

void schedule(Gpu& gpu, const AlignTask& task) { for_each_thread(gpu, task.count, Align{task}); }

}  // namespace facewright::kernels::inline FW_TARGET
