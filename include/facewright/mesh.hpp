// Triangle meshes, and bare clouds of points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "facewright/population.hpp"

namespace facewright {

inline constexpr Index max_mesh_vertices = 5'000'000;
inline constexpr Index max_mesh_triangles = 12'000'000;

/// Places in Mesh::vertices.
struct Triangle {
  std::int32_t a, b, c;
  bool operator==(const Triangle&) const = default;
};

/// It may be open, non-manifold or wound either way. With no triangles, it is a cloud.
struct Mesh {
  Array<Point> vertices;
  Array<Triangle> triangles;
};

/// Throws InputError if a vertex is not finite, if a triangle names a vertex that is not there, or past the limits.
void validate(const Mesh& mesh);

/// It starts inside out, holding nothing.
struct Box {
  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)};
  }
  void add(Point point) { add({point, point}); }
};

Box bounding_box(std::span<const Point> points);

/// Vertices at one place count as one wherever edges are concerned.
struct MeshDefects {
  Index repeated_vertices = 0;
  Index unused_vertices = 0;  ///< 0 for a cloud
  Index zero_area_triangles = 0;
  Index open_edges = 0;          ///< With one triangle
  Index rims = 0;                ///< Connected runs of open edges: holes, and the scan's own border
  Index non_manifold_edges = 0;  ///< With three triangles or more
  Index spikes = 0;              ///< Vertices that stand far off the ring of their neighbours
};

MeshDefects find_defects(const Mesh& mesh);

}  // namespace facewright
