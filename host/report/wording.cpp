#include "host/report/wording.hpp"

#include <fmt/core.h>

#include <cmath>

namespace facewright::report {
namespace {

constexpr const char* no_number = "–";

std::string with_sign(double value, const std::string& digits, std::string_view plus = "") {
  if (!std::isfinite(value)) return no_number;
  if (digits.find_first_of("123456789") == std::string::npos) return digits;
  return std::string(value < 0 ? "−" : plus) + digits;
}

}  // namespace

std::string decimal(double value, int places) {
  return with_sign(value, fmt::format("{:.{}f}", std::abs(value), places));
}

std::string signed_decimal(double value, int places) {
  return with_sign(value, fmt::format("{:.{}f}", std::abs(value), places), "+");
}

std::string significant(double value, int digits) {
  return with_sign(value, fmt::format("{:.{}g}", std::abs(value), digits));
}

std::string percent(double value) {
  constexpr double rounding = 1e-9, half_a_place = 0.05;
  if (!std::isfinite(value)) return no_number;
  if (value > rounding && value < half_a_place) return "<0.1%";
  if (value >= 100 - half_a_place) return value < 100 - rounding ? ">99.9%" : "100%";
  return decimal(value, 1) + "%";
}

std::string grouped(Index count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  const auto is_within_character = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  std::size_t head = most_bytes / 2, tail = text.size() - most_bytes / 2;
  while (head > 0 && is_within_character(head)) --head;
  while (tail < text.size() && is_within_character(tail)) ++tail;
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

}  // namespace facewright::report
