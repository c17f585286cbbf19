// The few operations that GCC's vector extensions lack or compile badly, for each instruction set.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/math/value.hpp"

#ifdef __AVX2__
#include <immintrin.h>

// glibc's vector pow, exp and log (libmvec).
extern "C" __m256d _ZGVdN4v_exp(__m256d);            // NOLINT
extern "C" __m256d _ZGVdN4v_log(__m256d);            // NOLINT
extern "C" __m256d _ZGVdN4vv_pow(__m256d, __m256d);  // NOLINT
#ifdef __AVX512F__
extern "C" __m512d _ZGVeN8v_exp(__m512d);            // NOLINT
extern "C" __m512d _ZGVeN8v_log(__m512d);            // NOLINT
extern "C" __m512d _ZGVeN8vv_pow(__m512d, __m512d);  // NOLINT
#endif
#endif

namespace facewright::kernels::inline FW_TARGET::native {

#if defined(__AVX512F__)
inline constexpr int lanes = 8;
inline constexpr int registers = 32;
#elif defined(__AVX2__)
inline constexpr int lanes = 4;
inline constexpr int registers = 16;
#else
inline constexpr int lanes = 2;
inline constexpr int registers = 16;
#endif

using Doubles = double __attribute__((vector_size(8 * lanes)));
using Bits = std::uint64_t __attribute__((vector_size(8 * lanes)));
using Ints = int __attribute__((vector_size(4 * lanes)));

#if defined(__AVX512F__)

using Flags = __mmask8;
FW_INLINE Flags less(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
FW_INLINE Flags at_most(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
FW_INLINE Flags equal(Doubles a, Doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }
FW_INLINE Doubles blend(Flags flags, Doubles yes, Doubles no) { return _mm512_mask_blend_pd(flags, no, yes); }
FW_INLINE bool any(Flags flags) { return flags != 0; }
FW_INLINE Ints count(Ints tally, Flags flags) {
  return Ints(_mm256_mask_add_epi32(__m256i(tally), flags, __m256i(tally), _mm256_set1_epi32(1)));
}
FW_INLINE Doubles root(Doubles x) { return _mm512_sqrt_pd(x); }
FW_INLINE Doubles reciprocal(Doubles x) { return refine_reciprocal<Doubles>(x, _mm512_rcp14_pd(x)); }
FW_INLINE Doubles reciprocal_root(Doubles x) { return refine_reciprocal_root<Doubles>(x, _mm512_rsqrt14_pd(x)); }
FW_INLINE Doubles raise(Doubles x, double exponent) { return _ZGVeN8vv_pow(x, _mm512_set1_pd(exponent)); }
FW_INLINE Doubles natural_exp(Doubles x) { return _ZGVeN8v_exp(x); }
FW_INLINE Doubles natural_log(Doubles x) { return _ZGVeN8v_log(x); }
FW_INLINE Ints whole_root(Doubles x) {
  return Ints(_mm256_cvttps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps(_mm512_cvttpd_epi32(x)))));
}

#else

using Flags = decltype(Doubles{} < Doubles{1});
FW_INLINE Flags less(Doubles a, Doubles b) { return a < b; }
FW_INLINE Flags at_most(Doubles a, Doubles b) { return a <= b; }
FW_INLINE Flags equal(Doubles a, Doubles b) { return a == b; }
FW_INLINE Doubles reciprocal(Doubles x) { return 1 / x; }

#ifdef __AVX2__
FW_INLINE Doubles blend(Flags flags, Doubles yes, Doubles no) { return _mm256_blendv_pd(no, yes, Doubles(flags)); }
FW_INLINE bool any(Flags flags) { return _mm256_movemask_pd(Doubles(flags)) != 0; }
FW_INLINE Doubles root(Doubles x) { return _mm256_sqrt_pd(x); }
FW_INLINE Doubles raise(Doubles x, double exponent) { return _ZGVdN4vv_pow(x, _mm256_set1_pd(exponent)); }
FW_INLINE Doubles natural_exp(Doubles x) { return _ZGVdN4v_exp(x); }
FW_INLINE Doubles natural_log(Doubles x) { return _ZGVdN4v_log(x); }
FW_INLINE Ints whole_root(Doubles x) {
  return Ints(_mm_cvttps_epi32(_mm_sqrt_ps(_mm_cvtepi32_ps(_mm256_cvttpd_epi32(x)))));
}
#else
FW_INLINE Doubles blend(Flags flags, Doubles yes, Doubles no) {
  return Doubles((flags & Flags(yes)) | (~flags & Flags(no)));
}
FW_INLINE bool any(Flags flags) { return (flags[0] | flags[1]) != 0; }
FW_INLINE Doubles root(Doubles x) { return Doubles{::sqrt(x[0]), ::sqrt(x[1])}; }
FW_INLINE Doubles raise(Doubles x, double exponent) { return Doubles{::pow(x[0], exponent), ::pow(x[1], exponent)}; }
FW_INLINE Doubles natural_exp(Doubles x) { return Doubles{::exp(x[0]), ::exp(x[1])}; }
FW_INLINE Doubles natural_log(Doubles x) { return Doubles{::log(x[0]), ::log(x[1])}; }
FW_INLINE Ints whole_root(Doubles x) { return Ints{kernels::whole_root(x[0]), kernels::whole_root(x[1])}; }
#endif

FW_INLINE Doubles reciprocal_root(Doubles x) { return 1 / root(x); }
FW_INLINE Ints count(Ints tally, Flags flags) { return tally - __builtin_convertvector(flags, Ints); }

#endif

/// Exchanges the off-diagonal blocks of `Size` lanes between two rows of a square.
template <int Size, int... Lane>
FW_INLINE void exchange(Doubles& upper, Doubles& lower, std::integer_sequence<int, Lane...> /*lanes*/) {
  const Doubles old_upper = upper;
  upper = __builtin_shufflevector(old_upper, lower, ((Lane & Size) != 0 ? lanes + Lane - Size : Lane)...);
  lower = __builtin_shufflevector(old_upper, lower, ((Lane & Size) != 0 ? lanes + Lane : Lane + Size)...);
}

template <int Size = 1>
FW_INLINE void transpose(Doubles (&square)[lanes]) {
  FW_UNROLL
  for (int row = 0; row < lanes; ++row) {
    if ((row & Size) == 0) exchange<Size>(square[row], square[row | Size], std::make_integer_sequence<int, lanes>());
  }
  if constexpr (2 * Size < lanes) transpose<2 * Size>(square);
}

}  // namespace facewright::kernels::inline FW_TARGET::native
