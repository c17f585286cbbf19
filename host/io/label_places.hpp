// Finds a landmark among others by its label.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace facewright::io {

class LabelPlaces {
 public:
  explicit LabelPlaces(std::span<const std::string> labels);

  /// That label in any letter case; or else another spelling of it, as exR is of exocanthion_right and 1.0 of 1; or -1.
  int find(std::string_view label) const;

 private:
  std::unordered_map<std::string, int> by_text_, by_meaning_;
};

}  // namespace facewright::io
