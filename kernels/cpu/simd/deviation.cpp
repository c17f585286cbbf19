// Dense alignment, one shape to a thread, which reads it a second time from the cache.
#include "kernels/math/deviation.hpp"

#include "kernels/cpu/simd/schedules.hpp"

namespace facewright::kernels::inline FW_TARGET {

void schedule(const Workers& workers, const DeviationTask& task) {
  workers.for_each(task.count, [&](Index item) { find_deviations(Serial(), task, item); });
}

}  // namespace facewright::kernels::inline FW_TARGET
