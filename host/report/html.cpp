#include "host/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "host/io/text.hpp"

namespace facewright::report {

std::string html_text(std::string_view text) {
  const auto is_plain = [](char c) {
    return c >= ' ' && c <= '~' && c != '<' && c != '>' && c != '&' && c != '"' && c != '\'';
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string safe;
  for (const char c : io::is_utf8(text) ? std::string(text) : io::escaped(text)) {
    if (is_plain(c) || static_cast<unsigned char>(c) > 127) {
      safe += c;
    } else {
      safe += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return safe;
}

std::string data_url(std::string_view media_type, std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string url = fmt::format("data:{};base64,", media_type);
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) bits |= static_cast<unsigned char>(group[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) url += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return url;
}

}  // namespace facewright::report
