// How a mesh's triangles join.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "facewright/mesh.hpp"

namespace facewright {

/// Triangles that repeat a vertex are ignored.
class Edges {
 public:
  explicit Edges(const Mesh& mesh);

  /// Calls visit(from, to, how many triangles share it) once for each edge.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int32_t from = 0; from + 1 < std::ssize(starts_); ++from) {
      const std::span<const std::int32_t> ends = ends_of(from);
      for (auto end = ends.begin(); end != ends.end();) {
        const auto next = std::find_if(end, ends.end(), [&](std::int32_t other) { return other != *end; });
        visit(from, *end, next - end);
        end = next;
      }
    }
  }

  /// How many triangles have an edge between these two vertices.
  Index uses(std::int32_t a, std::int32_t b) const {
    const auto ends = ends_of(std::min(a, b));
    const auto [first, last] = std::equal_range(ends.begin(), ends.end(), std::max(a, b));
    return last - first;
  }

 private:
  std::span<const std::int32_t> ends_of(std::int32_t from) const {
    return std::span(ends_).subspan(starts_[from], starts_[from + 1] - starts_[from]);
  }

  std::vector<std::int32_t> starts_;
  Array<std::int32_t> ends_;  ///< By lower vertex: the higher vertex of each triangle's side, in order
};

/// Sets of vertices that some kind of edge connects.
struct Connections {
  enum class By { any_edge, open_edge };  ///< Open edges, which have one triangle, connect holes' rims and the border
  static constexpr std::int32_t none = -1;

  Connections(const Edges& edges, Index vertices, By by);

  std::vector<std::int32_t> of_vertex;  ///< From 0, or none
  std::int32_t count = 0;
};

/// Flags each vertex that lies much further from the ring of its neighbours than that ring is wide.
std::vector<bool> find_spikes(const Mesh& mesh);

}  // namespace facewright
