#include "host/forms/element.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace facewright {

using namespace kernels;

ElementEdges::ElementEdges(std::span<const Point> points, std::span<const int> corners)
    : a(points[corners[1]] - points[corners[0]]),
      b(points[corners[2]] - points[corners[0]]),
      c(corners.size() == 4 ? points[corners[3]] - points[corners[0]] : Point{0, 0, 1}) {}

double element_quality(std::span<const Point> points, std::span<const int> corners) {
  double longest = 0;
  for (const int i : corners) {
    for (const int j : corners) longest = std::max(longest, norm(points[i] - points[j]));
  }
  const double regular =
      square(longest) * (corners.size() == 4 ? longest / std::numbers::sqrt2 : std::numbers::sqrt3 / 2);
  return regular > 0 ? std::abs(ElementEdges(points, corners).determinant()) / regular : 0;
}

}  // namespace facewright
