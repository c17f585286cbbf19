// Preparation, one trace to a warp.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/preparation.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct Prepare {
  static constexpr int max_threads = warp_size, resident_blocks = 8;
  PrepareTask task;

  __device__ void operator()(Index face, Arena& memory) const {
    prepare(Warp(), task, face, PreparationSpace(memory, task.capacity));
  }
};

}  // namespace

void schedule(Gpu& gpu, const PrepareTask& task) {
  for_each_block(gpu, task.count, warp_size, bytes_for<PreparationSpace>(task.capacity), Prepare{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
