#include "host/report/face_views.hpp"

#include <algorithm>

namespace facewright::report {
namespace {

std::vector<Xy> projected(std::span<const Point> points, double Point::* across) {
  std::vector<Xy> seen(points.size());
  std::ranges::transform(points, seen.begin(), [&](const Point& point) { return Xy{point.*across, point.x}; });
  return seen;
}

/// So wide that the height sets the scale.
Frame frame_of_height(double height) { return {3 * height, height, true}; }

}  // namespace

std::vector<Xy> from_front(std::span<const Point> points) { return projected(points, &Point::y); }
std::vector<Xy> from_side(std::span<const Point> points) { return projected(points, &Point::z); }

void Extent::include(std::span<const Point> points) {
  for (const Point& point : points) {
    x.include(point.x);
    y.include(point.y);
    z.include(point.z);
  }
}

Extent Extent::padded() const {
  const double room = 0.04 * std::max(x.length(), y.length());
  const auto wider = [&](Interval along) { return Interval{along.low - room, along.high + room}; };
  return {wider(x), wider(y), wider(z)};
}

Plot front_view(const Extent& extent, double height) {
  return {"From the front",
          frame_of_height(height),
          {.title = "y (mm)", .covers = extent.y, .reversed = true},
          {"x (mm)", extent.x}};
}

Plot side_view(const Extent& extent, double height) {
  return {"From the person's right", frame_of_height(height), {"z (mm)", extent.z}, {.covers = extent.x}};
}

}  // namespace facewright::report
