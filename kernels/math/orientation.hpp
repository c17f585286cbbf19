// Finds a face's own frame and its bridge, whatever its pose, direction of tracing and starting point.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/math/loop.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// The 14 standard delineators, counted from 0: six on the midline and four pairs, each from the top down.
namespace delineator {
inline constexpr int on_midline = 6;
inline constexpr int pairs = 4;
inline constexpr int ridge = 1;
inline constexpr int nose_tip = 4;
inline constexpr int under_chin = 13;
FW_INLINE constexpr int midline(int k) { return k < 3 ? 3 * k + 1 : k + 8; }
FW_INLINE constexpr int right(int pair) { return 3 * pair; }
FW_INLINE constexpr int left(int pair) { return pair < 3 ? 3 * pair + 2 : 10; }
}  // namespace delineator

struct Plane {
  Point point, normal;
  FW_INLINE double height(Point p) const { return dot(p - point, normal); }
};

struct Symmetry {
  Plane plane;
  double asymmetry;  ///< The RMS distance from each delineator's mirror image to its partner
};

/// Minimises Σ |mirror(a) - partner(a)|². For a pair with midpoint m and difference d, that is
/// |d|² - (n·d)² + 4 (n·(m - centre))², so the normal n is the least eigenvector of a 3 x 3 matrix.
FW_ROUTINE Symmetry fit_symmetry(const Point* marks) {
  const Point centre = centroid(Serial(), marks, standard_delineators);
  Scatter scatter;
  double spans = 0;
  for (int k = 0; k < delineator::on_midline; ++k) scatter.add(marks[delineator::midline(k)] - centre, 4);
  for (int pair = 0; pair < delineator::pairs; ++pair) {
    const Point right = marks[delineator::right(pair)];
    const Point left = marks[delineator::left(pair)];
    scatter.add(between(right, left, 0.5) - centre, 8);
    scatter.add(right - left, -2);
    spans += 2 * squared_norm(right - left);
  }
  const Axis normal = eigen_axes(scatter).minor;
  return {{centre, normal.direction}, root(greater(spans + normal.eigenvalue, 0.0) / standard_delineators)};
}

/// Whether the midline's delineators, and the pairs, each run down the face.
FW_INLINE bool runs_downwards(const Point* marks, Point up) {
  constexpr double slack = 3;
  bool ordered = true;
  for (int k = 1; k < delineator::on_midline; ++k) {
    ordered = ordered && dot(marks[delineator::midline(k)] - marks[delineator::midline(k - 1)], up) < slack;
  }
  for (int pair = 1; pair < delineator::pairs; ++pair) {
    const Point lower = between(marks[delineator::right(pair)], marks[delineator::left(pair)], 0.5);
    const Point upper = between(marks[delineator::right(pair - 1)], marks[delineator::left(pair - 1)], 0.5);
    ordered = ordered && dot(lower - upper, up) < slack;
  }
  return ordered;
}

/// The nose tip says which way the face points. If it is misplaced, the rest of the midline will lie behind the face.
FW_INLINE bool stands_out(const Point* marks, Plane face) {
  constexpr double rounding = 1e-6;
  double heights = -face.height(marks[delineator::nose_tip]);
  for (int k = 0; k < delineator::on_midline; ++k) heights += face.height(marks[delineator::midline(k)]);
  return heights > -rounding;
}

struct Frame {
  Pose pose;
  double lead;  ///< From the bridge to the oriented line's first point
};

/// The bridge is where the line crosses the plane of symmetry nearest to the ridge of the nose.
template <class Team>
FW_INLINE bool start_at_bridge(const Team& team, Loop line, Plane plane, Point ridge, Frame& frame) {
  const auto crossing = [&](int i) {
    const double from = plane.height(line[i]);
    return between(line[i], line[i + 1], from / (from - plane.height(line[i + 1])));
  };
  const int segment = cheapest(team, line.count, [&](int i) {
    const bool crosses = (plane.height(line[i]) < 0) != (plane.height(line[i + 1]) < 0);
    return crosses ? squared_norm(crossing(i) - ridge) : infinity;
  });
  if (segment == line.count) return false;
  frame.pose.first = frame.pose.direction > 0 ? line.wrap(segment + 1) : segment;
  frame.lead = norm(line[frame.pose.first] - crossing(segment));
  return true;
}

/// Without a known nose tip, the delineator furthest from the face's plane stands out of it. With none at all, the
/// line is taken to run clockwise.
FW_INLINE Point outwards(const Point* marks, int count, Plane face, Point area) {
  if (count == 0) return facing(face.normal, -1.0 * area);
  const int tip = count == standard_delineators
                      ? delineator::nose_tip
                      : cheapest(Serial(), count, [&](int i) { return -magnitude(face.height(marks[i])); });
  return facing(face.normal, marks[tip] - face.point);
}

/// The delineators follow the line in its array.
template <class Team>
FW_ROUTINE Status find_frame(const Team& team, Loop line, int delineators, Orientation orientation, Frame& frame) {
  constexpr double greatest_asymmetry = 10;
  const Point* marks = line.points + line.count;
  Pose& pose = frame.pose;
  pose.origin = centroid(team, line.points, line.count + delineators);
  const Axes axes = principal_axes(team, line.points, line.count + delineators, pose.origin);
  const Point area = vector_area(team, line, pose.origin);
  pose.z = outwards(marks, delineators, {pose.origin, axes.minor.direction}, area);
  pose.direction = dot(area, pose.z) < 0 ? 1 : -1;

  if (delineators == standard_delineators) {
    const auto [plane, asymmetry] = fit_symmetry(marks);
    pose.x = facing(unit(cross(plane.normal, pose.z)), marks[delineator::ridge] - marks[delineator::under_chin]);
    if (!(asymmetry < greatest_asymmetry) || !runs_downwards(marks, pose.x) ||
        !stands_out(marks, {pose.origin, pose.z}) ||
        !start_at_bridge(team, line, plane, marks[delineator::ridge], frame)) {
      return Status::disordered_delineators;
    }
  } else {
    pose.x = unit(cross(cross(pose.z, line[0] - pose.origin), pose.z));
    if (!is_finite(pose.x.x)) return Status::tangled_trace;
    pose.first = 0;
    frame.lead = 0;
  }

  if (orientation == Orientation::pca) {
    const bool is_long = magnitude(dot(axes.major.direction, pose.x)) >= magnitude(dot(axes.middle.direction, pose.x));
    pose.x = facing(is_long ? Point(axes.major.direction) : Point(axes.middle.direction), pose.x);
  }
  pose.y = cross(pose.z, pose.x);
  return Status::ok;
}

FW_INLINE Point to_frame(const Pose& pose, Point p) {
  const Point offset = p - pose.origin;
  return {dot(offset, pose.x), dot(offset, pose.y), dot(offset, pose.z)};
}

/// Swaps the labels of each oriented pair whose right point lies to the left. Returns whether there were any.
template <class Team>
FW_INLINE bool put_right_before_left(const Team& team, Point* marks) {
  int swaps = 0;
  FW_SHARE(team, pair, delineator::pairs) {
    const Point right = marks[delineator::right(pair)];
    if (right.y >= marks[delineator::left(pair)].y) continue;
    marks[delineator::right(pair)] = marks[delineator::left(pair)];
    marks[delineator::left(pair)] = right;
    ++swaps;
  }
  team.sync();
  return sum(team, swaps) > 0;
}

}  // namespace facewright::kernels::inline FW_TARGET
