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

/// It starts with the centre itself, and goes from the nearest outwards.
using Neighbourhood = std::vector<std::uint32_t>;

std::array<Point, neighbourhood_size> points_of(const Mesh& mesh, const Neighbourhood& near) {
  std::array<Point, neighbourhood_size> points{};
  std::ranges::transform(near, points.begin(), [&](std::uint32_t vertex) { return mesh.vertices[vertex]; });
  return points;
}

/// Whether the centre stands far off the plane of its neighbours, for how flat they lie.
bool stands_off(const Mesh& mesh, const Neighbourhood& near, double least_height) {
  constexpr double deviations = 5;
  const auto points = points_of(mesh, near);
  constexpr int others = neighbourhood_size - 1;
  const Point middle = centroid(Serial(), &points[1], others);
  const Point normal = principal_axes(Serial(), &points[1], others, middle).minor.direction;
  double squares = 0;
  for (const Point point : std::span(points).subspan(1)) squares += square(dot(point - middle, normal));
  return magnitude(dot(points[0] - middle, normal)) > greater(deviations * root(squares / others), least_height);
}

/// A cloud's spikes. Once joined up they look like bumps, so they are found first.
std::vector<bool> find_strays(const Mesh& mesh, std::span<const Neighbourhood> neighbourhoods, double spacing) {
  constexpr double lonely = 3;
  const auto gap = [&](std::uint32_t vertex) {
    return norm(mesh.vertices[neighbourhoods[vertex][1]] - mesh.vertices[vertex]);
  };
  std::vector<bool> strays(neighbourhoods.size());
  for (std::uint32_t vertex = 0; vertex < strays.size(); ++vertex) {
    const Neighbourhood& near = neighbourhoods[vertex];
    double usual_gap = 0;
    for (const std::uint32_t other : std::span(near).subspan(1)) usual_gap += gap(other) / (neighbourhood_size - 1);
    // By the lips and nostrils no plane fits, but a stray still lies further from the points than they do apart.
    strays[vertex] = stands_off(mesh, near, spacing) || gap(vertex) > lonely * usual_gap;
  }
  return strays;
}

void add_umbrella(Mesh& mesh, const Neighbourhood& near, double longest_edge) {
  const auto points = points_of(mesh, near);
  const int count = static_cast<int>(near.size());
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
  if (mesh.vertices.size() < neighbourhood_size) return mesh;
  const CloudPoints points{mesh.vertices};
  const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, CloudPoints>, CloudPoints, 3> tree(
      3, points);
  std::vector<Neighbourhood> neighbourhoods;
  std::array<double, neighbourhood_size> squared_distances{};
  for (const auto [x, y, z] : mesh.vertices) {
    Neighbourhood& near = neighbourhoods.emplace_back(neighbourhood_size);
    tree.knnSearch(std::array{x, y, z}.data(), near.size(), near.data(), squared_distances.data());
  }
  const std::vector<bool> strays = find_strays(mesh, neighbourhoods, spacing);
  for (Neighbourhood& near : neighbourhoods) {
    if (strays[near.front()]) continue;
    std::erase_if(near, [&](std::uint32_t vertex) { return strays[vertex]; });
    add_umbrella(mesh, near, longest_edge);
  }
  std::ranges::sort(mesh.triangles, {}, [](Triangle t) { return std::tuple(t.a, t.b, t.c); });
  mesh.triangles.erase(std::unique(mesh.triangles.begin(), mesh.triangles.end()), mesh.triangles.end());
  return mesh;
}

}  // namespace facewright
