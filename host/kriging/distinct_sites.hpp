// Which points share an x and a y.
#pragma once

#include <span>
#include <vector>

#include "host/geometry/welder.hpp"

namespace facewright {

class DistinctSites {
 public:
  explicit DistinctSites(std::span<const Point> points)
      : welder_(std::ssize(points)), site_of_(find_or_add(welder_, points)) {}

  Index count() const { return welder_.size(); }
  /// Sites are numbered in order of first appearance.
  Index site_of(Index point) const { return site_of_[point]; }
  /// A place that is no site gets count() or more.
  Array<std::int32_t> sites_at(std::span<const Point> places) const {
    Welder copy = welder_;
    return find_or_add(copy, places);
  }

 private:
  static Array<std::int32_t> find_or_add(Welder& welder, std::span<const Point> points) {
    std::vector<Point> flat(points.begin(), points.end());
    for (Point& point : flat) point.z = 0;
    return welder.add(flat);
  }

  Welder welder_;
  Array<std::int32_t> site_of_;
};

}  // namespace facewright
