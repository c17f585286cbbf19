// Files do not declare their unit of length, but a face's size gives a wrong one away.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "facewright/io.hpp"

namespace facewright::io {

/// No seal area is this many mm across, even at twice life size.
inline constexpr double impossible_breadth = 400;

inline double distance(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

double mm_per(Units units);

/// The unit that brings a length, as its file gives it, within a factor of `leeway` of what is usual.
std::optional<Units> likely_units(double length, double usual_mm, double leeway);

/// For a length that was read in `assumed` units and is impossible: which units would explain it, if any.
std::string suggest_units(double mm, double usual_mm, Units assumed);

/// For a seal line that was read in `assumed` units: why its size is impossible, and the likely remedy. Else empty.
std::string describe_wrong_units(std::span<const Point> seal, Units assumed);

}  // namespace facewright::io
