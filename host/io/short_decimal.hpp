// Parses numbers such as -143.21, which is how digitisers write them, as one machine word. Nothing branches on their
// sign or length, which makes this several times faster than a general parser.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

namespace facewright::io {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Takes a minus sign or none, then up to 8 characters: digits and at most one mark. Gives NaN for anything else.
/// The value is correctly rounded, being one exact double divided by another.
/// The 9 bytes from the start of the text must be readable, however short it is.
inline double parse_short_decimal(std::string_view text, char decimal_mark) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  static constexpr std::array<std::array<double, 8>, 2> divisors = {
      {{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}, {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}}};

  const std::size_t sign_bytes = *text.data() == '-' ? 1 : 0;
  const std::size_t length = text.size() - sign_bytes;
  if (length == 0 || length > 8) return not_a_number;

  // One digit's value in each byte, with zeros in front.
  std::uint64_t digits = 0;
  std::memcpy(&digits, text.data() + sign_bytes, sizeof digits);
  digits = (digits ^ each_byte * '0') << (64 - 8 * length);

  int decimals = 0;
  if (const std::uint64_t above_nine = ((digits + each_byte * (0x80 - 10)) | digits) & each_byte * 0x80) {
    const std::uint64_t mark = above_nine >> 7;
    const bool is_one_mark = (mark & (mark - 1)) == 0 && (digits & mark * 0xFF) == mark * (decimal_mark ^ '0');
    if (!is_one_mark || length == 1) return not_a_number;
    digits = (digits & (mark - 1)) << 8 | (digits & ~((mark << 8) - 1));
    decimals = std::countl_zero(above_nine) / 8;
  }

  // Neighbours join into numbers of two, four and eight digits.
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  digits = (digits * (std::uint64_t{10'000} << 32 | 1)) >> 32;
  return static_cast<std::int32_t>(digits) / divisors[sign_bytes][decimals];
}

}  // namespace facewright::io
