// The one way into the GPU's kernels.
#include "kernels/cuda/schedules/schedules.cuh"

namespace facewright::kernels::inline FW_TARGET {

void run_kernels(Gpu& gpu, const Task& task) {
  std::visit(
      [&](const auto& held) {
        if constexpr (requires { schedule(gpu, held); }) {
          schedule(gpu, held);
        } else {
          throw_unscheduled(task);
        }
      },
      task);
}

}  // namespace facewright::kernels::inline FW_TARGET
