// A small kernel with faults planted in it, to show that the emulator catches them.
#pragma once

#include "facewright/buffer.hpp"

namespace facewright::emulator {

enum class Planted {
  nothing,
  no_block_barrier,
  no_warp_barrier,
  split_warp,
  unset_shared_memory,
  shared_overrun,
  global_overrun,
  too_many_threads,
};

inline constexpr int planted_threads = 64;

/// Should move each of `planted_threads` values 33 places down: a warp's worth through the block, and one within it.
void shift_values(const Executor& gpu, double* values, Planted fault);

}  // namespace facewright::emulator
