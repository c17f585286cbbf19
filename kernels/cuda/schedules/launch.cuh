// The project's two __global__ functions. Each kernel is a struct that one of them calls.
#pragma once

#include <algorithm>

#include "kernels/cuda/gpu.hpp"
#include "kernels/cuda/schedules/team.cuh"
#include "kernels/math/workspace.hpp"

namespace facewright::kernels::inline FW_TARGET {

// The emulator has its own of these two.
#ifdef __CUDACC__
__device__ __forceinline__ void* shared_memory() {
  extern __shared__ double2 memory[];
  return memory;
}

template <auto Kernel, class Argument>
const void* entry_point(Argument& /*argument*/) {
  return reinterpret_cast<const void*>(Kernel);
}
#endif

template <auto Kernel, class Argument>
void launch(Gpu& gpu, Argument argument, Index blocks, int threads, std::size_t shared_bytes) {
  if (blocks == 0) return;
  gpu.driver().launch({entry_point<Kernel>(argument), &argument, sizeof argument, static_cast<unsigned>(blocks),
                       static_cast<unsigned>(threads), shared_bytes});
}

template <class Work>
struct ThreadItems {
  Work work;
  Index count;
};

inline constexpr int threads_in_a_plain_block = 128;

template <class Work>
__global__ void __launch_bounds__(threads_in_a_plain_block) item_per_thread(const ThreadItems<Work> items) {
  const Index item = Index{blockIdx.x} * threads_in_a_plain_block + threadIdx.x;
  if (item < items.count) items.work(item);
}

/// Calls work(item) for each item in [0, count).
template <class Work>
void for_each_thread(Gpu& gpu, Index count, const Work& work) {
  launch<item_per_thread<Work>>(gpu, ThreadItems<Work>{work, count}, divide_up<Index>(count, threads_in_a_plain_block),
                                threads_in_a_plain_block, 0);
}

template <class Work>
struct BlockItems {
  Work work;
  Index first;
  std::byte* slabs;
  std::size_t slab_bytes;
};

template <class Work, bool InShared>
__global__ void __launch_bounds__(Work::max_threads, InShared ? Work::resident_blocks : 1)
    item_per_block(const BlockItems<Work> items) {
  Arena memory(InShared ? shared_memory() : items.slabs + blockIdx.x * items.slab_bytes);
  items.work(items.first + blockIdx.x, memory);
}

/// Calls work(item, memory) on a block for each item in [0, count). The memory is shared memory if `bytes` fit there,
/// and otherwise a slab of global memory. Work::max_threads and Work::resident_blocks bound its registers.
template <class Work>
void for_each_block(Gpu& gpu, Index count, int threads, std::size_t bytes, const Work& work) {
  const DeviceLimits& limits = gpu.driver().limits();
  if (bytes <= limits.shared_memory) {
    return launch<item_per_block<Work, true>>(gpu, BlockItems<Work>{work, 0, nullptr, 0}, count, threads, bytes);
  }
  constexpr std::size_t line = 128;
  constexpr Index threads_per_multiprocessor = 1024;
  bytes = divide_up(bytes, line) * line;
  const Index wave =
      gpu.scratch_items(std::min(count, limits.multiprocessors * threads_per_multiprocessor / threads), bytes);
  const auto slabs = gpu.scratch<std::byte>(wave * bytes);
  for (Index first = 0; first < count; first += wave) {
    launch<item_per_block<Work, false>>(gpu, BlockItems<Work>{work, first, slabs.get(), bytes},
                                        std::min(wave, count - first), threads, 0);
  }
}

/// Whole warps, for `count` threads or as many as are allowed.
inline int threads_for(int count, int most) { return std::min(divide_up(count, warp_size) * warp_size, most); }

}  // namespace facewright::kernels::inline FW_TARGET
