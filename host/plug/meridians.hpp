// A plug is built in half-planes about the axis of its rod, one through each point of the seal line. Points are taken
// from a centre on that axis, within the head, from where even the chin's underside is in view.
#pragma once

#include <span>
#include <vector>

#include "facewright/population.hpp"
#include "host/plug/smoother.hpp"
#include "kernels/math/point.hpp"

namespace facewright::plug {

using namespace kernels;

/// A point on each meridian.
using Ring = std::vector<Point>;

/// The distance from the axis.
inline double reach_of(Point point) { return root(square(point.x) + square(point.y)); }

double distance_to_loop(Point point, std::span<const Point> loop);

class Meridians {
 public:
  /// Throws InputError unless the seal line goes once round some axis, clockwise and without turning back.
  explicit Meridians(const SealArea& area);

  int count() const { return static_cast<int>(seal_.size()); }
  /// For a meridian within one turn of [0, count).
  int wrap(int meridian) const { return meridian < 0 ? meridian + count() : meridian % count(); }
  /// In the face's frame, which nothing else here is.
  Point centre() const { return centre_; }
  const Ring& seal() const { return seal_; }

  /// A unit vector away from the axis.
  Point heading(int meridian) const { return headings_[meridian]; }
  Point at(int meridian, double reach, double z) const { return reach * heading(meridian) + Point{0, 0, z}; }

  /// How far out each meridian last crosses a closed line, in x and y. 0 if it never does.
  Series crossings(std::span<const Point> loop) const;

  /// Each reaches over a share of the way round: of the seal line's length, or of a turn.
  Smoother along_line(double reach) const { return {lengths_, reach}; }
  Smoother round_axis(double reach) const { return {angles_, reach}; }

 private:
  Point centre_;
  Ring seal_, headings_;
  Series lengths_, angles_;  ///< From each to the next
};

}  // namespace facewright::plug
