// Named points on a scan.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "facewright/population.hpp"

namespace facewright {

struct Landmark {
  std::string label;              ///< May be empty
  std::optional<Point> position;  ///< Unset if it was never placed. It still keeps its place in the order
};

/// The nine that a scan needs, in the order that unlabelled points must have. Right and left are the person's.
namespace landmark {
enum Name {
  exocanthion_right,
  endocanthion_right,
  endocanthion_left,
  exocanthion_left,
  sellion,
  pronasale,
  cheilion_right,
  cheilion_left,
  gnathion,
};
inline constexpr int count = 9;

/// Such as "cheilion_left".
std::string_view label(Name name);
}  // namespace landmark

using FaceLandmarks = std::array<Point, landmark::count>;

/// Picks the nine out by their labels or abbreviations; nasion and menton may stand in for sellion and gnathion.
/// If no label is known, there must be just nine, in order. Throws InputError if one is missing or given twice.
FaceLandmarks match_landmarks(std::span<const Landmark> landmarks);

/// Whether match_landmarks would give nasion in the place of sellion.
bool uses_nasion(std::span<const Landmark> landmarks);

}  // namespace facewright
