// Parts of a mesh, and what each vertex stands for.
#pragma once

#include <vector>

#include "facewright/mesh.hpp"

namespace facewright {

/// The vertices that are wanted, and the triangles that have no others.
template <class Wanted>
Mesh part_of(const Mesh& mesh, const Wanted& is_wanted) {
  Mesh part;
  part.vertices.reserve(mesh.vertices.size());
  part.triangles.reserve(mesh.triangles.size());
  Array<std::int32_t> places(mesh.vertices.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = is_wanted(i) ? static_cast<std::int32_t>(part.vertices.size()) : -1;
    if (places[i] >= 0) part.vertices.push_back(mesh.vertices[i]);
  }
  for (const auto [a, b, c] : mesh.triangles) {
    if ((places[a] | places[b] | places[c]) >= 0) part.triangles.push_back({places[a], places[b], places[c]});
  }
  return part;
}

/// A third of each of its triangles.
std::vector<double> vertex_areas(const Mesh& mesh);

/// Unit vectors, on the side from which triangles wind anticlockwise. Zero where a vertex has no area round it.
std::vector<Point> vertex_normals(std::span<const Point> vertices, std::span<const Triangle> triangles);

}  // namespace facewright
