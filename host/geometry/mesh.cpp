#include "facewright/mesh.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/geometry/edges.hpp"
#include "host/geometry/welder.hpp"
#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

namespace {

void count_edge_defects(const Mesh& mesh, MeshDefects& defects) {
  const Edges edges(mesh);
  edges.for_each([&](std::int32_t /*from*/, std::int32_t /*to*/, Index uses) {
    defects.non_manifold_edges += uses > 2 ? 1 : 0;
    defects.open_edges += uses == 1 ? 1 : 0;
  });
  defects.rims = Connections(edges, std::ssize(mesh.vertices), Connections::By::open_edge).count;
}

}  // namespace

void validate(const Mesh& mesh) {
  const Index vertices = std::ssize(mesh.vertices);
  if (vertices > max_mesh_vertices || std::ssize(mesh.triangles) > max_mesh_triangles) {
    throw InputError(
        fmt::format("a mesh may have at most {} vertices and {} triangles", max_mesh_vertices, max_mesh_triangles));
  }
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    const auto [x, y, z] = mesh.vertices[vertex];
    if (!is_finite(x + y + z)) throw InputError(fmt::format("vertex {} of {} is not finite", vertex + 1, vertices));
  }
  for (Index triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    if (std::max<std::uint32_t>(a, std::max<std::uint32_t>(b, c)) >= vertices) {
      throw InputError(fmt::format("triangle {} uses a vertex that is not among the {} given", triangle + 1, vertices));
    }
  }
}

Box bounding_box(std::span<const Point> points) {
  Box box;
  for (const Point point : points) box.add(point);
  return box;
}

MeshDefects find_defects(const Mesh& mesh) {
  validate(mesh);
  const Mesh merged = welded(mesh);
  MeshDefects defects{.repeated_vertices = std::ssize(mesh.vertices) - std::ssize(merged.vertices)};
  if (mesh.triangles.empty()) return defects;

  std::vector<bool> used(mesh.vertices.size());
  for (const auto [a, b, c] : mesh.triangles) {
    used[a] = used[b] = used[c] = true;
    const Point ab = mesh.vertices[b] - mesh.vertices[a], ac = mesh.vertices[c] - mesh.vertices[a];
    const double rounding = square(4 * machine_epsilon) * squared_norm(ab) * squared_norm(ac);
    defects.zero_area_triangles += squared_norm(cross(ab, ac)) <= rounding ? 1 : 0;
  }
  defects.unused_vertices = std::count(used.begin(), used.end(), false);
  const std::vector<bool> spikes = find_spikes(merged);
  defects.spikes = std::count(spikes.begin(), spikes.end(), true);
  count_edge_defects(merged, defects);
  return defects;
}

}  // namespace facewright
