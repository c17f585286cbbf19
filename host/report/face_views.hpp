// A prepared face seen from the front and from its right, with the bridge at the top.
#pragma once

#include <span>
#include <vector>

#include "facewright/population.hpp"
#include "host/report/plot.hpp"

namespace facewright::report {

/// (y, x), on an axis of y that is reversed: the person's right is on the viewer's left.
std::vector<Xy> from_front(std::span<const Point> points);
/// (z, x).
std::vector<Xy> from_side(std::span<const Point> points);

/// The box round some points.
struct Extent {
  Interval x, y, z;

  void include(std::span<const Point> points);
  /// With room for lines and labels at the edge.
  Extent padded() const;
};

/// Views of one extent and height are at one scale, if nothing outside it is drawn.
Plot front_view(const Extent& extent, double height);
Plot side_view(const Extent& extent, double height);

}  // namespace facewright::report
