#include "host/io/text.hpp"

#include <fmt/format.h>

#include <locale>

namespace facewright::io {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_utf8(std::string_view text) {
  static const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  std::mbstate_t state{};
  return utf8.length(state, bytes, bytes + text.size(), text.size()) == std::ssize(text);
}

std::string escaped(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  return quoted.substr(1, quoted.size() - 2);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_bytes = 60;
  return fmt::format("\"{}{}\"", escaped(text.substr(0, most_bytes)), text.size() > most_bytes ? "..." : "");
}

}  // namespace facewright::io
