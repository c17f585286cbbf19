#include <array>

#include "facewright/closest_points.hpp"
#include "host/geometry/edges.hpp"
#include "host/geometry/welder.hpp"

namespace facewright {

OpenEdges::OpenEdges(const Mesh& mesh) : flags_(mesh.triangles.size()) {
  validate(mesh);
  const Mesh merged = welded(mesh);
  const Edges edges(merged);
  std::vector<bool> on_rim(merged.vertices.size());
  edges.for_each([&](std::int32_t from, std::int32_t to, Index uses) {
    if (uses == 1) on_rim[from] = on_rim[to] = true;
  });
  for (std::size_t triangle = 0; triangle < flags_.size(); ++triangle) {
    const auto [a, b, c] = merged.triangles[triangle];
    const std::array corners = {a, b, c, a, b};
    for (int k = 0; k < 3; ++k) {
      if (on_rim[corners[k]]) flags_[triangle] |= 1 << k;
      if (on_rim[corners[k + 1]] && edges.uses(corners[k + 1], corners[k + 2]) == 1) flags_[triangle] |= 8 << k;
    }
  }
}

bool OpenEdges::hold(const SurfacePoint& point) const {
  if (point.triangle < 0 || point.triangle >= std::ssize(flags_)) return false;
  unsigned touched = 0;
  for (int k = 0; k < 3; ++k) touched |= (point.weights[k] == 1 ? 1 << k : 0) | (point.weights[k] == 0 ? 8 << k : 0);
  return (flags_[point.triangle] & touched) != 0;
}

}  // namespace facewright
