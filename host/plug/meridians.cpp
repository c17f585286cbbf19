#include "host/plug/meridians.hpp"

#include <algorithm>
#include <numbers>

#include "facewright/error.hpp"
#include "facewright/mesh.hpp"

namespace facewright::plug {
namespace {

/// Clockwise about the axis, as seen facing the person.
double turn_between(Point from, Point to) { return std::atan2(cross(to, from).z, from.x * to.x + from.y * to.y); }

/// The same polyline, in steps that are neither too short to print nor too long to follow the skin.
Ring in_fair_steps(std::span<const Point> line) {
  constexpr double shortest = 0.3, longest = 2;
  std::vector<Point> corners = {line.front()};
  for (const Point point : line) {
    if (norm(point - corners.back()) >= shortest && norm(point - line.front()) >= shortest) corners.push_back(point);
  }
  Ring ring;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i], to = corners[(i + 1) % corners.size()];
    const double parts = std::ceil(norm(to - from) / longest);
    for (int part = 0; part < parts; ++part) ring.push_back(between(from, to, part / parts));
  }
  return ring;
}

/// The sine of the least angle at which the line crosses a meridian. Not above 0 unless it goes steadily round, once.
double least_crossing(const Ring& line, Point axis) {
  double sine = 1, turned = 0;
  for (Point from = line.back() - axis; const Point point : line) {
    const Point to = point - axis;
    const double turn = turn_between(from, to);
    sine = lesser(sine, turn * reach_of(to) / norm(to - from));
    turned += turn;
    from = to;
  }
  return turned < 3 * std::numbers::pi ? sine : 0;
}

/// As near to the middle as the line allows, so that the plug hangs level on its rod.
Point choose_axis(const Ring& line, double length) {
  constexpr double good_crossing = 0.1, poor_crossing = 0.02;
  const Point middle = centroid(Serial(), line.data(), static_cast<int>(line.size()));
  Point best = middle;
  double best_crossing = -infinity;
  for (const double shift : {0.0, 0.05, -0.05, 0.1, -0.1, 0.15, 0.2}) {
    const Point axis = middle + Point{shift * length, 0, 0};
    if (const double crossing = least_crossing(line, axis); crossing > best_crossing) {
      best = axis, best_crossing = crossing;
    }
    if (best_crossing >= good_crossing) break;
  }
  if (best_crossing >= poor_crossing) return best;
  throw InputError("seen from the front, the seal line turns back on itself, or does not run clockwise");
}

}  // namespace

double distance_to_loop(Point point, std::span<const Point> loop) {
  const int count = static_cast<int>(loop.size());
  int nearest = 0;
  double least = infinity;
  for (int i = 0; i < count; ++i) {
    if (const double squared = squared_norm(loop[i] - point); squared < least) least = squared, nearest = i;
  }
  return lesser(distance_to_segment(point, loop[nearest], loop[(nearest + 1) % count]),
                distance_to_segment(point, loop[nearest], loop[(nearest + count - 1) % count]));
}

Meridians::Meridians(const SealArea& area) : seal_(in_fair_steps(area.seal)) {
  constexpr double depth_over_length = 0.38;
  const Box box = bounding_box(seal_);
  const double length = greater(box.high.x - box.low.x, box.high.y - box.low.y);
  centre_ = choose_axis(seal_, length);
  centre_.z = box.low.z - depth_over_length * length;
  for (Point& point : seal_) {
    point = point - centre_;
    headings_.push_back(unit({point.x, point.y, 0}));
  }
  for (int j = 0; j < count(); ++j) {
    lengths_.push_back(norm(seal_[wrap(j + 1)] - seal_[j]));
    angles_.push_back(turn_between(heading(j), heading(wrap(j + 1))));
  }
}

Series Meridians::crossings(std::span<const Point> loop) const {
  Series reaches(count());
  for (int j = 0; j < count(); ++j) {
    for (Point from = loop.back(); const Point to : loop) {
      const double before = cross(heading(j), from).z, after = cross(heading(j), to).z;
      if ((before < 0) != (after < 0)) {
        reaches[j] = greater(reaches[j], dot(heading(j), between(from, to, before / (before - after))));
      }
      from = to;
    }
  }
  return reaches;
}

}  // namespace facewright::plug
