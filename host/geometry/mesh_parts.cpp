#include "host/geometry/mesh_parts.hpp"

#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

std::vector<double> vertex_areas(const Mesh& mesh) {
  std::vector<double> areas(mesh.vertices.size());
  for (const auto [a, b, c] : mesh.triangles) {
    const double third = norm(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 6;
    for (const std::int32_t corner : {a, b, c}) areas[corner] += third;
  }
  return areas;
}

std::vector<Point> vertex_normals(std::span<const Point> vertices, std::span<const Triangle> triangles) {
  std::vector<Point> normals(vertices.size());
  for (const auto [a, b, c] : triangles) {
    const Point area = cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
    for (const std::int32_t corner : {a, b, c}) normals[corner] = normals[corner] + area;
  }
  for (Point& normal : normals) normal = squared_norm(normal) > 0 ? unit(normal) : normal;
  return normals;
}

}  // namespace facewright
