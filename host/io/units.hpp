// Files do not declare their unit of length, but a face's size gives a wrong one away.
#pragma once

#include <cmath>
#include <span>
#include <string>

#include "facewright/io.hpp"

namespace facewright::io {

/// No seal area is this many mm across, even at twice life size.
inline constexpr double impossible_breadth = 400;

inline double distance(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

double mm_per(Units units);

/// For a seal line that was read in `assumed` units: why its size is impossible, and the likely remedy. Else empty.
std::string describe_wrong_units(std::span<const Point> seal, Units assumed);

}  // namespace facewright::io
