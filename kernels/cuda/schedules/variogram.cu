// Structure analysis, one set to a warp. Tallies are integers, so atomic additions cannot change the result.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/variogram.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

/// Shared memory adds 32 bits in one instruction, but 64 only by a loop of compare-and-swap.
__device__ void add_to_tally(Tally* tally, Tally amount) {
  auto* const halves = reinterpret_cast<unsigned*>(tally);
  const auto low = static_cast<unsigned>(amount);
  const unsigned carry = atomicAdd(halves, low) > ~low ? 1 : 0;
  atomicAdd(halves + 1, static_cast<unsigned>(amount >> 32) + carry);
}

/// Each lane holds one point, and all meet the same later one: their distances differ, so their bins seldom clash.
__device__ void tally_pairs(const StructureSpace& space, int count, TallyFormat format) {
  FW_SHARE(Warp(), j, count) {
    const double x = space.x[j], y = space.y[j], residual = space.residuals[j];
    for (int i = j - Warp::rank() + 1; i < count; ++i) {
      const int slot = tally_slot(space.x[i] - x, space.y[i] - y);
      const Tally amount = __double_as_longlong(format.encode(space.residuals[i] - residual)) + format.bias();
      if (j < i) add_to_tally(space.tallies + slot, amount);
    }
  }
}

struct Analyse {
  static constexpr int max_threads = warp_size, resident_blocks = 16;
  StructureTask task;

  __device__ void operator()(Index set, Arena& memory) const {
    const StructureSpace space(memory, task.sets.capacity);
    analyse(Warp(), task, set, space, [&](int count, TallyFormat format) { tally_pairs(space, count, format); });
  }
};

}  // namespace

void schedule(Gpu& gpu, const StructureTask& task) {
  for_each_block(gpu, task.sets.count, warp_size, bytes_for<StructureSpace>(task.sets.capacity), Analyse{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
