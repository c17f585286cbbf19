// Delaunay elements are the underside of the convex hull of the landmarks, once those are lifted onto a paraboloid.
// The hull is built in integers, so that landmarks on one line, plane or sphere, as on any grid, cannot confuse it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "facewright/error.hpp"
#include "host/forms/batches.hpp"
#include "host/forms/element.hpp"

namespace facewright {
namespace {

using namespace kernels;

__extension__ using Wide = __int128;

/// x, y, z if there is one, the height on the paraboloid, and 1.
using Lifted = std::array<Wide, 5>;

/// With coordinates within 2²¹, no determinant passes 2¹¹⁶.
constexpr double half_grid = 1 << 21;

class LiftedHull {
 public:
  LiftedHull(std::span<const Point> points, int dimensions)
      : dimensions_(dimensions), top_(static_cast<int>(points.size())) {
    const Point centre = centroid(Serial(), points.data(), top_);
    double radius = 0;
    for (const Point& point : points) radius = std::max(radius, norm(point - centre));
    for (const Point& point : points) {
      const Point p = (half_grid / radius) * (point - centre);
      Lifted& lifted = lifted_.emplace_back(Lifted{std::llround(p.x), std::llround(p.y), std::llround(p.z)});
      lifted[dimensions] = lifted[0] * lifted[0] + lifted[1] * lifted[1] + lifted[2] * lifted[2];
      lifted[dimensions + 1] = 1;
    }
    lifted_.emplace_back()[dimensions] = 1;  // Infinitely far up, which closes the hull
  }

  void start(std::vector<int> corners) {
    corners.push_back(top_);
    for (std::size_t opposite = 0; opposite < corners.size(); ++opposite) {
      Corners others{};
      std::ranges::remove_copy(corners, others.begin(), corners[opposite]);
      if (height_above(facet(others), corners[opposite]) > 0) std::swap(others[0], others[1]);
      facets_.push_back(facet(others));
    }
  }

  /// The facets that the point can see go, and it is joined to their rim.
  void add(int point) {
    const auto seen =
        std::ranges::partition(facets_, [&](const Facet& each) { return height_above(each, point) <= 0; });
    std::map<Corners, Corners> rim;
    for (const Facet& each : seen) {
      for (int corner = 0; corner <= dimensions_; ++corner) {
        Corners joined = each.corners;
        joined[corner] = point;
        Corners ridge = joined;
        std::ranges::sort(ridge);
        if (rim.erase(ridge) == 0) rim.emplace(ridge, joined);
      }
    }
    facets_.erase(seen.begin(), seen.end());
    for (const auto& [ridge, joined] : rim) facets_.push_back(facet(joined));
  }

  std::vector<std::vector<int>> underside() const {
    std::vector<std::vector<int>> elements;
    for (const Facet& each : facets_) {
      if (each.plane[dimensions_] == 0) continue;  // Upright
      std::ranges::sort(elements.emplace_back(each.corners.begin(), each.corners.begin() + dimensions_ + 1));
    }
    std::ranges::sort(elements);
    return elements;
  }

 private:
  using Corners = std::array<int, 4>;
  struct Facet {
    Corners corners;
    Lifted plane;
  };

  Facet facet(const Corners& corners) const {
    // The minors of the first rows, for each set of as many columns, by expansion along the last of them.
    const unsigned all = (1U << (dimensions_ + 2)) - 1;
    std::array<Wide, 32> minors{1};
    for (unsigned columns = 1; columns < all; ++columns) {
      const Lifted& row = lifted_[corners[std::popcount(columns) - 1]];
      for (int column = 0, sign = 1; column < dimensions_ + 2; ++column) {
        if ((columns >> column & 1) == 0) continue;
        minors[columns] += sign * row[column] * minors[columns ^ (1U << column)];
        sign = -sign;
      }
    }
    Facet made{corners, {}};
    for (int column = 0; column < dimensions_ + 2; ++column)
      made.plane[column] = (column % 2 == 0 ? 1 : -1) * minors[all ^ (1U << column)];
    return made;
  }

  Wide height_above(const Facet& facet, int point) const {
    Wide height = 0;
    for (int column = 0; column < dimensions_ + 2; ++column) height += facet.plane[column] * lifted_[point][column];
    return height;
  }

  int dimensions_;
  int top_;
  std::vector<Lifted> lifted_;
  std::vector<Facet> facets_;
};

/// Each corner is the landmark farthest from the span of those before it.
std::vector<int> widest_element(std::vector<Point> offsets, int dimensions) {
  std::vector<int> corners = {0};
  for (const Point origin = offsets[0]; Point& offset : offsets) offset = offset - origin;
  while (std::ssize(corners) <= dimensions) {
    const auto farthest = std::ranges::max_element(offsets, {}, [](Point offset) { return squared_norm(offset); });
    corners.push_back(static_cast<int>(farthest - offsets.begin()));
    const Point direction = squared_norm(*farthest) > 0 ? unit(*farthest) : Point{};
    for (Point& offset : offsets) offset = offset - dot(offset, direction) * direction;
  }
  return corners;
}

}  // namespace

std::vector<int> delaunay_elements(const Forms& form) {
  require_one_form("the form", form, max_paired_landmarks);
  const std::vector<Point> points = landmarks_of(form.coordinates, form.dimensions);
  const std::vector<int> first = widest_element(points, form.dimensions);
  std::vector<int> elements;
  if (element_quality(points, first) >= least_element_quality) {
    LiftedHull hull(points, form.dimensions);
    hull.start(first);
    for (int point = 0; point < form.landmarks; ++point) hull.add(point);
    for (const std::vector<int>& corners : hull.underside()) {
      if (element_quality(points, corners) >= least_element_quality) elements.append_range(corners);
    }
  }
  if (!elements.empty()) return elements;
  throw InputError(form.dimensions == 2 ? "the reference's landmarks lie on one line, so they make no triangle"
                                        : "the reference's landmarks lie in one plane, so they make no tetrahedron");
}

}  // namespace facewright
