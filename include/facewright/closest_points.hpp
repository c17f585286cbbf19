// Exact closest points on a mesh.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "facewright/buffer.hpp"
#include "facewright/mesh.hpp"

namespace facewright {

struct SurfacePoint {
  Point point;
  double distance;
  /// Barycentric, of the triangle's corners a, b and c. On an edge one is exactly 0, and on a vertex two are.
  double weights[3];
  /// Its place in Mesh::triangles. -1, with an infinite distance, if nothing is in reach or the query is not finite.
  std::int32_t triangle;
};

/// A bounding volume hierarchy, in an executor's memory. Triangles may be of any size, shape and connection.
/// In a cloud, each vertex stands for a triangle.
class Bvh {
 public:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  /// Keeps a copy of the mesh. Throws InputError if that is empty or not valid.
  Bvh(const Executor& executor, const Mesh& mesh);

  /// Copies one that a CPU's executor built, so that many threads can build for one GPU.
  Bvh(const Executor& executor, const Bvh& on_host);

  /// Looks only nearer than `reach`, which saves time where most queries are further off.
  void closest_points(View<const Point> queries, View<SurfacePoint> found, double reach = unlimited) const;
  /// The same, from and to the host.
  Array<SurfacePoint> closest_points(std::span<const Point> queries, double reach = unlimited) const;

 private:
  Executor executor_;
  Buffer<Point> vertices_;
  Buffer<Triangle> triangles_;
  Buffer<std::int32_t> places_;
  Buffer<std::byte> nodes_;
};

/// Tells where a closest point is only the nearest part of a rim: the query then lies over a hole, or off the scan.
class OpenEdges {
 public:
  /// Vertices at one place count as one.
  explicit OpenEdges(const Mesh& mesh);

  bool hold(const SurfacePoint& point) const;

 private:
  std::vector<std::uint8_t> flags_;  ///< For each triangle: a bit for each corner, then for the side opposite each
};

}  // namespace facewright
