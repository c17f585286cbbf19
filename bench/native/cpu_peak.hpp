// Work that runs at the CPU's limits, for the caller to time.
#pragma once

#include <span>

#include "facewright/executor.hpp"

namespace facewright::bench {

/// Multiplies and adds in registers on each thread. Returns the number of operations.
double saturate_arithmetic(InstructionSet instructions, int threads);

/// Copies the first half onto the second. Returns the bytes read and written.
double saturate_memory(std::span<std::byte> memory, int threads);

}  // namespace facewright::bench
