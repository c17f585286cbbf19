#include "host/geometry/cloud.hpp"

#include <algorithm>
#include <array>
#include <nanoflann.hpp>
#include <tuple>

#include "host/geometry/welder.hpp"
#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

namespace {

constexpr int neighbourhood_size = 24;

Array<Point> thinned(std::span<const Point> cloud, double spacing) {
  Array<Point> corners(cloud.size());
  std::ranges::transform(cloud, corners.begin(), [&](Point p) {
    return Point{std::floor(p.x / spacing), std::floor(p.y / spacing), std::floor(p.z / spacing)};
  });
  Welder cubes(std::ssize(cloud) / 4);
  const Array<std::int32_t> cube_of = cubes.add(corners);
  Array<Point> sums(cubes.size(), Point{});
  std::vector<int> counts(cubes.size());
  for (std::size_t i = 0; i < cloud.size(); ++i) sums[cube_of[i]] = sums[cube_of[i]] + cloud[i], ++counts[cube_of[i]];
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = (1.0 / counts[i]) * sums[i];
  return sums;
}

/// As nanoflann asks for them.
struct CloudPoints {
  std::span<const Point> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t i, std::size_t axis) const {
    return axis == 0 ? points[i].x : axis == 1 ? points[i].y : points[i].z;
  }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
};

/// A neighbour in the tangent plane, inverted in the unit circle about the centre. The Delaunay neighbours are then the
/// corners of the convex hull.
struct Inverted {
  double x, y;
  std::int32_t vertex;
};

/// The hull's next corner within half a turn: anticlockwise if `sense` is 1, clockwise if it is -1.
const Inverted* next_on_hull(std::span<const Inverted> neighbours, const Inverted& from, double sense) {
  const Inverted* next = nullptr;
  for (const Inverted& other : neighbours) {
    if (&other == &from || sense * (from.x * other.y - from.y * other.x) <= 0) continue;
    if (next == nullptr ||
        sense * ((next->x - from.x) * (other.y - from.y) - (next->y - from.y) * (other.x - from.x)) < 0) {
      next = &other;
    }
  }
  return next;
}

/// `near` starts with the centre itself, and goes from the nearest outwards.
void add_umbrella(Mesh& mesh, std::span<const std::uint32_t> near, double longest_edge) {
  std::array<Point, neighbourhood_size> points;
  const int count = static_cast<int>(near.size());
  for (int k = 0; k < count; ++k) points[k] = mesh.vertices[near[k]];
  const Axes axes = principal_axes(Serial(), points.data(), count, centroid(Serial(), points.data(), count));
  std::vector<Inverted> neighbours;
  neighbours.reserve(count);
  for (int k = 1; k < count; ++k) {
    // The true distance, so that another sheet of the surface cannot seem close.
    const Point offset = points[k] - points[0];
    const double x = dot(offset, axes.major.direction), y = dot(offset, axes.middle.direction);
    const double scale = 1 / root(squared_norm(offset) * (x * x + y * y));
    if (is_finite(scale)) neighbours.push_back({scale * x, scale * y, static_cast<std::int32_t>(near[k])});
  }

  const auto is_short = [&](std::int32_t a, std::int32_t b) {
    return squared_norm(mesh.vertices[a] - mesh.vertices[b]) <= square(longest_edge);
  };
  for (const double sense : {1, -1}) {
    const Inverted* from = neighbours.data();
    for (std::size_t steps = 0; steps < neighbours.size(); ++steps) {
      const Inverted* to = next_on_hull(neighbours, *from, sense);
      if (to == nullptr) break;
      std::array corners = {static_cast<std::int32_t>(near[0]), from->vertex, to->vertex};
      std::ranges::sort(corners);
      const auto [a, b, c] = corners;
      if (is_short(a, b) && is_short(b, c) && is_short(c, a)) mesh.triangles.push_back({a, b, c});
      if (to == neighbours.data()) return;
      from = to;
    }
  }
}

}  // namespace

Mesh triangulate_cloud(std::span<const Point> cloud, double spacing, double longest_edge) {
  Mesh mesh{thinned(cloud, spacing)};
  if (mesh.vertices.size() < 3) return mesh;
  const CloudPoints points{mesh.vertices};
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, CloudPoints>, CloudPoints, 3> tree(
      3, points);
  std::array<std::uint32_t, neighbourhood_size> near{};
  std::array<double, neighbourhood_size> squared_distances{};
  for (const auto [x, y, z] : mesh.vertices) {
    const std::size_t found =
        tree.knnSearch(std::array{x, y, z}.data(), near.size(), near.data(), squared_distances.data());
    add_umbrella(mesh, std::span(near).first(found), longest_edge);
  }
  std::ranges::sort(mesh.triangles, {}, [](Triangle t) { return std::tuple(t.a, t.b, t.c); });
  mesh.triangles.erase(std::unique(mesh.triangles.begin(), mesh.triangles.end()), mesh.triangles.end());
  return mesh;
}

}  // namespace facewright
