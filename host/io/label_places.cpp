#include "host/io/label_places.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host/io/number.hpp"
#include "host/io/text.hpp"
#include "host/seal/landmark_labels.hpp"

namespace facewright::io {
namespace {

/// Empty for a label that has no other spelling. As labels, 1.1 and 1.10 differ.
std::string meaning_of_label(std::string_view label) {
  if (const std::optional<int> known = known_landmark(label)) return fmt::format("known {}", *known);
  const std::optional<double> number = parse_number(label, '.');
  return number && *number == std::floor(*number) ? fmt::format("{}", *number) : "";
}

}  // namespace

LabelPlaces::LabelPlaces(std::span<const std::string> labels) {
  for (int place = 0; place < std::ssize(labels); ++place) {
    by_text_.emplace(lower_case(labels[place]), place);
    by_meaning_.emplace(meaning_of_label(labels[place]), place);
  }
  by_meaning_.erase("");
}

int LabelPlaces::find(std::string_view label) const {
  if (const auto same = by_text_.find(lower_case(label)); same != by_text_.end()) return same->second;
  const auto alike = by_meaning_.find(meaning_of_label(label));
  return alike == by_meaning_.end() ? -1 : alike->second;
}

}  // namespace facewright::io
