// Classifies 64 bytes of a table at once. Testing byte by byte costs a mispredicted branch for most fields.
#pragma once

#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace facewright::io {

/// A bit for each byte of a window of text, lowest first.
struct ByteMasks {
  static constexpr int window_bytes = 64;

  std::uint64_t separators = 0;
  /// Line breaks, blanks and quotes, and with them whatever else comes before '#' in ASCII.
  std::uint64_t specials = 0;

  ByteMasks(const char* window, char separator) {
#ifdef __SSE2__
    for (int i = 0; i < window_bytes; i += 16) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(window + i));
      const auto equal = [&](__m128i other) -> std::uint64_t {
        return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, other));
      };
      separators |= equal(_mm_set1_epi8(separator)) << i;
      specials |= equal(_mm_min_epu8(bytes, _mm_set1_epi8('"'))) << i;
    }
#else
    for (int i = 0; i < window_bytes; ++i) {
      separators |= std::uint64_t{window[i] == separator} << i;
      specials |= std::uint64_t{static_cast<unsigned char>(window[i]) <= '"'} << i;
    }
#endif
    specials &= ~separators;
  }
};

}  // namespace facewright::io
