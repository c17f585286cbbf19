// The formulas in this folder are templates on a Value: a double on the GPU, or a SIMD pack with one problem in each
// lane on the CPU. Here is what they may ask of a Value beyond arithmetic; cpu/simd/pack.hpp has the same for packs.
#pragma once

#include <cmath>

#include "facewright/status.hpp"
#include "kernels/math/portable.hpp"

namespace facewright::kernels::inline FW_TARGET {

inline constexpr double infinity = HUGE_VAL;
inline constexpr double machine_epsilon = 0x1p-52;

/// Turns an estimate of 1/x that is good to 14 bits into one that is good to rounding.
template <class Value>
FW_INLINE Value refine_reciprocal(Value x, Value estimate) {
  const Value error = 1.0 - x * estimate;
  const Value better = estimate + estimate * error;
  return better + better * (error * error);
}

/// Likewise for 1/√x.
template <class Value>
FW_INLINE Value refine_reciprocal_root(Value x, Value estimate) {
  const Value error = 1.0 - x * estimate * estimate;
  return estimate + estimate * error * (0.5 + error * (0.375 + 0.3125 * error));
}

/// For x that is neither zero, subnormal nor infinite, as is reciprocal_root.
FW_INLINE double reciprocal(double x) {
#ifdef __CUDA_ARCH__
  double estimate;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  return refine_reciprocal(x, estimate);
#else
  return 1 / x;
#endif
}

FW_INLINE double reciprocal_root(double x) {
#ifdef __CUDA_ARCH__
  double estimate;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
  return refine_reciprocal_root(x, estimate);
#else
  return 1 / ::sqrt(x);
#endif
}

FW_INLINE double select(bool condition, double yes, double no) { return condition ? yes : no; }
FW_INLINE bool any(bool condition) { return condition; }
FW_INLINE double lesser(double a, double b) { return a < b ? a : b; }
FW_INLINE double greater(double a, double b) { return a > b ? a : b; }
FW_INLINE int lesser(int a, int b) { return a < b ? a : b; }
FW_INLINE int greater(int a, int b) { return a > b ? a : b; }
FW_INLINE std::int64_t lesser(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
FW_INLINE double magnitude(double x) { return ::fabs(x); }
FW_INLINE double root(double x) { return ::sqrt(x); }
FW_INLINE double raise(double x, double exponent) { return ::pow(x, exponent); }
FW_INLINE double natural_exp(double x) { return ::exp(x); }
FW_INLINE double natural_log(double x) { return ::log(x); }
/// ⌊√x⌋ for 0 ≤ x < 2²². Single precision is exact once x is whole, and several times faster.
FW_INLINE int whole_root(double x) { return static_cast<int>(::sqrtf(static_cast<float>(static_cast<int>(x)))); }

template <class Value>
FW_INLINE Value square(Value x) {
  return x * x;
}

template <class Value>
FW_INLINE auto is_finite(Value x) {
  return magnitude(x) < infinity;
}

template <class Integer>
FW_INLINE constexpr Integer divide_up(Integer count, Integer size) {
  return (count + size - 1) / size;
}

/// Where a row of a packed lower triangle starts.
FW_INLINE constexpr int triangle(int row) { return row * (row + 1) / 2; }

/// A Status for each lane, which keeps the first fault.
template <class Value>
struct Outcome {
  Value code = 0.0;

  FW_INLINE auto ok() const { return code == 0.0; }
  template <class Mask>
  FW_INLINE void require(Mask condition, Status otherwise) {
    code = select(ok() && !condition, Value(static_cast<double>(otherwise)), code);
  }
};

FW_INLINE Status to_status(double code) { return static_cast<Status>(static_cast<int>(code)); }

/// One problem's entries in an array that interleaves several.
template <class T>
struct Strided {
  T* first;
  int stride;
  FW_INLINE T& operator[](int index) const { return first[index * stride]; }
};

}  // namespace facewright::kernels::inline FW_TARGET
