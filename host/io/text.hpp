// Users' text. It is UTF-8; only keywords and column names, which are ASCII, ignore case.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace facewright::io {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lower_case(std::string_view text);

/// Fixed-width exports pad with NULs as well as with spaces.
inline std::string_view trim_end(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

inline std::string_view trimmed(std::string_view text) {
  return trim_end(text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())));
}

bool is_utf8(std::string_view text);

/// Safe to show: control characters and bytes that are not UTF-8 become "\x1b" and so on.
std::string escaped(std::string_view text);

/// As it is if it is UTF-8, and otherwise escaped.
inline std::string showable(std::string_view text) { return is_utf8(text) ? std::string(text) : escaped(text); }

/// The start of the text, escaped and in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace facewright::io
