#include "host/io/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "host/io/text.hpp"

namespace facewright::io {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

std::optional<double> parse_plain(std::string_view text, char decimal_mark) {
  double value = 0;
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.begin(), text.end(), value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error != std::errc{} || stop != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

/// Such as 1,234,567.
bool is_grouped(std::string_view digits, char group_mark) {
  if (digits.size() % 4 == 0 || digits.starts_with('0')) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool mark_is_due = (digits.size() - i) % 4 == 0;
    if (mark_is_due ? digits[i] != group_mark : !is_digit(digits[i])) return false;
  }
  return true;
}

/// Much of Europe groups digits with spaces that do not break. A plain space may part two numbers, so it is no mark.
std::string without_group_marks(std::string_view digits, char group_mark) {
  std::string text(digits);
  for (const std::string_view space : {"\u00a0", "\u202f"}) {
    while (text.contains(space)) text.replace(text.find(space), space.size(), 1, '_');
  }
  const char mark = text.size() < digits.size() ? '_' : group_mark;
  if (is_grouped(text, mark)) std::erase(text, mark);
  return text;
}

/// Removes the sign from the text, and returns it as 1 or -1.
double take_sign(std::string_view& text) {
  for (const std::string_view sign : {"+", "-", "\u2212"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign == "+" ? 1 : -1;
  }
  return 1;
}

std::optional<double> parse_with_mark(std::string_view text, char decimal_mark) {
  const double sign = take_sign(text);
  if (text.starts_with('-') || text.ends_with(',')) return std::nullopt;
  const std::string_view whole = text.substr(0, text.find(decimal_mark));
  std::string plain = without_group_marks(whole, other_mark(decimal_mark));
  const std::optional<double> magnitude = parse_plain(plain.append(text.substr(whole.size())), decimal_mark);
  return magnitude ? std::optional(sign * *magnitude) : std::nullopt;
}

}  // namespace

MarkEvidence mark_evidence(std::string_view text) {
  const bool suits_point = parse_with_mark(text, '.').has_value();
  const bool suits_comma = parse_with_mark(text, ',').has_value();
  if (suits_point != suits_comma) return suits_point ? MarkEvidence::point : MarkEvidence::comma;
  if (!suits_point) return MarkEvidence::none;
  const std::size_t mark = text.find_first_of(".,");
  if (mark == std::string_view::npos) return MarkEvidence::integer;
  return text[mark] == '.' ? MarkEvidence::doubtful_point : MarkEvidence::doubtful_comma;
}

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  if (const auto plain = parse_plain(text, decimal_mark)) return plain;
  if (const auto dressed = parse_with_mark(text, decimal_mark)) return dressed;
  return parse_with_mark(text, other_mark(decimal_mark));
}

}  // namespace facewright::io
