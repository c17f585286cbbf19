// The GPU's teams. See math/team.hpp.
#pragma once

#include "kernels/math/team.hpp"

namespace facewright::kernels::inline FW_TARGET {

inline constexpr int warp_size = 32;

struct Warp {
  static constexpr unsigned everyone = 0xffffffff;

  __device__ static int rank() { return threadIdx.x % warp_size; }
  FW_INLINE static constexpr int size() { return warp_size; }
  __device__ static void sync() { __syncwarp(); }

  template <class Value, class Combine>
  __device__ static Value reduce(Value value, Combine combine) {
    FW_UNROLL
    for (int span = warp_size / 2; span > 0; span /= 2) value = combine(value, __shfl_xor_sync(everyone, value, span));
    return value;
  }

  template <class Value>
  __device__ static Value running_sum(Value value, Value& total) {
    FW_UNROLL
    for (int span = 1; span < warp_size; span *= 2) {
      const Value below = __shfl_up_sync(everyone, value, span);
      if (rank() >= span) value += below;
    }
    const Value below = __shfl_up_sync(everyone, value, 1);
    const Value before = rank() > 0 ? total + below : total;
    total += __shfl_sync(everyone, value, warp_size - 1);
    return before;
  }
};

/// A block leaves reductions to its first warp, which needs no barrier for them.
struct Block {
  __device__ static int rank() { return threadIdx.x; }
  __device__ static int size() { return blockDim.x; }
  __device__ static void sync() { __syncthreads(); }

  template <class Body>
  __device__ static void lead(Body body) {
    if (rank() < warp_size) body(Warp());
    sync();
  }
};

/// The row of a packed lower triangle that holds an entry. ⌊√(2 index)⌋ is that row or the next.
__device__ inline int row_in_triangle(int index) {
  const int row = static_cast<int>(sqrtf(2.0F * static_cast<float>(index)));
  return triangle(row) > index ? row - 1 : row;
}

/// Calls body(index, i, j) for this thread's share of a packed lower triangle. Neighbouring threads get neighbours.
template <class Team, class Body>
__device__ __forceinline__ void for_each_in_triangle(const Team& team, int order, Body body) {
  FW_SHARE(team, index, triangle(order)) {
    const int i = row_in_triangle(index);
    body(index, i, index - triangle(i));
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
