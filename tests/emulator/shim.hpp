// The part of CUDA C++ that the kernels use, for g++. The build includes this before each .cu file.
#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "kernels/math/portable.hpp"
#include "tests/emulator/grid.hpp"

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)

namespace facewright::kernels::inline FW_TARGET {

struct Coordinate {
  unsigned x;
};
#define threadIdx (Coordinate{emulator::place.thread})
#define blockIdx (Coordinate{emulator::place.block})
#define blockDim (Coordinate{emulator::place.threads})

inline void* shared_memory() { return emulator::place.shared_memory; }

template <auto Kernel, class Argument>
const void* entry_point([[maybe_unused]] Argument& argument) {
  // The emulated driver looks through the argument for pointers, and must not find old ones between its members.
#if __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&argument);
#endif
  emulator::EntryPoint* const entry = [](const void* erased) { Kernel(*static_cast<const Argument*>(erased)); };
  return reinterpret_cast<const void*>(entry);
}

inline void __syncthreads() { emulator::await_block(); }
inline void __syncwarp() { emulator::exchange(0, 0); }

template <class T>
T __shfl_sync(unsigned /*everyone*/, T value, unsigned lane) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  bits = emulator::exchange(bits, lane);
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned everyone, T value, unsigned span) {
  return __shfl_sync(everyone, value, (threadIdx.x % 32) ^ span);
}

template <class T>
T __shfl_up_sync(unsigned everyone, T value, unsigned span) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(everyone, value, lane >= span ? lane - span : lane);
}

inline unsigned atomicAdd(unsigned* total, unsigned amount) { return std::exchange(*total, *total + amount); }
inline long long __double_as_longlong(double value) { return std::bit_cast<long long>(value); }

}  // namespace facewright::kernels::inline FW_TARGET
