// Dense alignment, one shape to a warp, whose lanes read neighbouring points.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/deviation.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct FindDeviations {
  static constexpr int max_threads = warp_size, resident_blocks = 8;
  DeviationTask task;

  __device__ void operator()(Index item, Arena& /*memory*/) const { find_deviations(Warp(), task, item); }
};

}  // namespace

void schedule(Gpu& gpu, const DeviationTask& task) {
  for_each_block(gpu, task.count, warp_size, 0, FindDeviations{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
