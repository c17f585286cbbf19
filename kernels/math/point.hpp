// Vector algebra on points, and the eigenvectors of a symmetric 3 x 3 matrix.
#pragma once

#include "facewright/population.hpp"
#include "kernels/math/team.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FW_INLINE Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FW_INLINE Point operator*(double scale, Point a) { return {scale * a.x, scale * a.y, scale * a.z}; }
FW_INLINE double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FW_INLINE Point cross(Point a, Point b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
FW_INLINE double squared_norm(Point a) { return dot(a, a); }
FW_INLINE double norm(Point a) { return root(dot(a, a)); }
FW_INLINE Point unit(Point a) { return (1 / norm(a)) * a; }
FW_INLINE Point between(Point a, Point b, double share) { return a + share * (b - a); }
/// The axis or its opposite, whichever has the sense of `towards`.
FW_INLINE Point facing(Point axis, Point towards) { return (dot(axis, towards) < 0 ? -1.0 : 1.0) * axis; }

FW_INLINE double distance_to_segment(Point p, Point a, Point b) {
  const double share = dot(p - a, b - a) / (squared_norm(b - a) + 1e-300);
  return norm(p - between(a, b, lesser(greater(share, 0.0), 1.0)));
}

template <class Team>
FW_INLINE Point sum(const Team& team, Point a) {
  return {sum(team, a.x), sum(team, a.y), sum(team, a.z)};
}

template <class Team>
FW_INLINE Point centroid(const Team& team, const Point* points, int count) {
  Point total{};
  FW_SHARE(team, i, count) total = total + points[i];
  return (1.0 / count) * sum(team, total);
}

/// A weighted sum of outer products v vᵀ.
struct Scatter {
  Point diagonal{};
  Point across{};  ///< yz, zx, xy

  FW_INLINE void add(Point v, double weight = 1) {
    diagonal = diagonal + weight * Point{v.x * v.x, v.y * v.y, v.z * v.z};
    across = across + weight * Point{v.y * v.z, v.z * v.x, v.x * v.y};
  }
};

struct Axis {
  Point direction;
  double eigenvalue;
};

struct Axes {
  Axis minor, middle, major;
};

/// One Jacobi rotation of axes a and b, which zeroes their coupling. The others couple each to the third axis.
FW_INLINE void decouple(Axis& a, Axis& b, double& coupling, double& a_to_third, double& b_to_third) {
  if (coupling == 0) return;
  const double half_gap = 0.5 * (b.eigenvalue - a.eigenvalue);
  const double tangent = coupling / (half_gap + ::copysign(root(square(half_gap) + square(coupling)), half_gap));
  const double cosine = reciprocal_root(1 + square(tangent));
  const double sine = tangent * cosine;
  const Axis old_a = a;
  const double old_a_to_third = a_to_third;
  a = {cosine * a.direction - sine * b.direction, a.eigenvalue - tangent * coupling};
  b = {sine * old_a.direction + cosine * b.direction, b.eigenvalue + tangent * coupling};
  a_to_third = cosine * a_to_third - sine * b_to_third;
  b_to_third = sine * old_a_to_third + cosine * b_to_third;
  coupling = 0;
}

FW_INLINE void order(Axis& low, Axis& high) {
  const Axis first = low;
  if (first.eigenvalue <= high.eigenvalue) return;
  low = high;
  high = first;
}

FW_ROUTINE Axes eigen_axes(const Scatter& scatter) {
  constexpr int max_sweeps = 12;
  Axis x{{1, 0, 0}, scatter.diagonal.x};
  Axis y{{0, 1, 0}, scatter.diagonal.y};
  Axis z{{0, 0, 1}, scatter.diagonal.z};
  Point across = scatter.across;
  const double negligible = square(machine_epsilon) * (squared_norm(scatter.diagonal) + squared_norm(across));
  for (int sweep = 0; sweep < max_sweeps && squared_norm(across) > negligible; ++sweep) {
    decouple(x, y, across.z, across.y, across.x);
    decouple(y, z, across.x, across.z, across.y);
    decouple(z, x, across.y, across.x, across.z);
  }
  order(x, y);
  order(y, z);
  order(x, y);
  return {x, y, z};
}

template <class Team>
FW_INLINE Axes principal_axes(const Team& team, const Point* points, int count, Point centre) {
  Scatter scatter;
  FW_SHARE(team, i, count) scatter.add(points[i] - centre);
  return eigen_axes({sum(team, scatter.diagonal), sum(team, scatter.across)});
}

}  // namespace facewright::kernels::inline FW_TARGET
