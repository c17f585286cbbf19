// Traces differ in length and in what they need, so each takes a thread rather than a lane.
#include "kernels/math/preparation.hpp"

#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {

void schedule(const Workers& workers, const PrepareTask& task) {
  workers.for_ranges(task.count, 32, [&](Index first, Index last) {
    const Owned<PreparationSpace> space(task.capacity);
    for (Index face = first; face < last; ++face) prepare(Serial(), task, face, space);
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
