// The one way into this instruction set's kernels.
#include "kernels/core/backend.hpp"
#include "kernels/cpu/simd/schedules.hpp"

namespace facewright::kernels::inline FW_TARGET {

void run_vectorised(const Workers& workers, const Task& task) {
  std::visit(
      [&](const auto& held) {
        if constexpr (requires { schedule(workers, held); }) {
          schedule(workers, held);
        } else {
          throw_unscheduled(task);
        }
      },
      task);
}

}  // namespace facewright::kernels::inline FW_TARGET
