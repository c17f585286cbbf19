// A triangle or a tetrahedron of landmarks.
#pragma once

#include <span>

#include "kernels/math/point.hpp"

namespace facewright {

/// An element of less quality counts as flat.
inline constexpr double least_element_quality = 1e-5;

/// The edges from its first corner. A triangle's third is the unit z, so that one formula serves both.
struct ElementEdges {
  Point a, b, c;

  ElementEdges(std::span<const Point> points, std::span<const int> corners);

  double determinant() const { return kernels::dot(a, kernels::cross(b, c)); }
};

/// Its volume, against that of a regular element with its longest edge.
double element_quality(std::span<const Point> points, std::span<const int> corners);

}  // namespace facewright
