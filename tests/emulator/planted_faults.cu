#include "kernels/cuda/schedules/launch.cuh"
#include "tests/emulator/planted_faults.hpp"

namespace facewright::emulator {
namespace {

using namespace kernels;

struct Shift {
  static constexpr int max_threads = planted_threads, resident_blocks = 1;
  double* values;
  Planted fault;

  __device__ void operator()(Index /*item*/, Arena& memory) const {
    const int i = Block::rank();
    double* const across = memory.take<double>(planted_threads);
    double* const within = memory.take<double>(planted_threads);
    if (fault != Planted::unset_shared_memory || i != 40) across[i] = values[i];
    if (fault == Planted::split_warp && i == 3) Warp::sync();
    if (fault != Planted::no_block_barrier) Block::sync();
    within[i] = i + warp_size < planted_threads ? across[i + warp_size] : 0;
    if (fault == Planted::shared_overrun) within[i + planted_threads] = 0;
    if (fault != Planted::no_warp_barrier) Warp::sync();
    values[fault == Planted::global_overrun ? i + 1 : i] = Warp::rank() + 1 < warp_size ? within[i + 1] : 0;
  }
};

}  // namespace

void shift_values(const Executor& gpu, double* values, Planted fault) {
  for_each_block(static_cast<Gpu&>(*gpu.backend()), 1, fault == Planted::too_many_threads ? 1056 : planted_threads,
                 2 * planted_threads * sizeof(double), Shift{values, fault});
}

}  // namespace facewright::emulator
