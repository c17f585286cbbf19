// Closest points, one query to a thread.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/closest_point.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct FindClosestPoint {
  ClosestPointTask task;
  __device__ void operator()(Index query) const { find_closest_point<OneLane>(task, query); }
};

}  // namespace

void schedule(Gpu& gpu, const ClosestPointTask& task) { for_each_thread(gpu, task.count, FindClosestPoint{task}); }

}  // namespace facewright::kernels::inline FW_TARGET
