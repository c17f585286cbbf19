// Random numbers by counter, so that no thread, device or order of work can change them.
#pragma once

#include <cstdint>

#include "kernels/math/portable.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// The SplitMix64 generator (Steele, Lea and Flood 2014), with one stream per (seed, stream) pair.
class Random {
 public:
  FW_INLINE Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed) + stream)) {}

  FW_INLINE std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15U); }
  /// In [0, 1).
  FW_INLINE double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  /// In [0, bound).
  FW_INLINE std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(bound));
  }

 private:
  FW_INLINE static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace facewright::kernels::inline FW_TARGET
