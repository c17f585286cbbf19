// Runs a CUDA grid on one host thread, with a fiber for each of a block's threads.
//
// Each fiber runs until it must wait, and each warp until it must wait for the block. That is as far out of step as the
// hardware may put them, so a missing barrier changes the result in one order or the other.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "kernels/cuda/driver.hpp"

namespace facewright::emulator {

/// Something that a real GPU would refuse, hang on or get wrong.
class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

enum class ThreadOrder { forward, reverse };

/// What Launch::kernel points to here.
using EntryPoint = void(const void* argument);

/// Shared memory is exactly as large as was asked for, and starts as NaN.
void run_grid(const kernels::Launch& launch, ThreadOrder order);

// The rest is for the running kernel.

struct Place {
  unsigned thread, block, threads;
  void* shared_memory;
};
extern constinit thread_local Place place;

void await_block();
/// Gives a value to the warp, waits for the other lanes, and takes the one that `lane` gave.
std::uint64_t exchange(std::uint64_t value, unsigned lane);

}  // namespace facewright::emulator
