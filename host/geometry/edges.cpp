#include "host/geometry/edges.hpp"

#include <numeric>

#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

Edges::Edges(const Mesh& mesh) : starts_(mesh.vertices.size() + 1) {
  const auto for_each_side = [&](const auto& use) {
    for (const auto [a, b, c] : mesh.triangles) {
      if (a == b || b == c || c == a) continue;
      use(std::min(a, b), std::max(a, b));
      use(std::min(b, c), std::max(b, c));
      use(std::min(c, a), std::max(c, a));
    }
  };
  for_each_side([&](std::int32_t low, std::int32_t /*high*/) { ++starts_[low]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  ends_.resize(starts_.back());
  for_each_side([&](std::int32_t low, std::int32_t high) { ends_[--starts_[low]] = high; });
  for (std::size_t from = 0; from + 1 < starts_.size(); ++from) {
    std::sort(ends_.begin() + starts_[from], ends_.begin() + starts_[from + 1]);
  }
}

Connections::Connections(const Edges& edges, Index vertices, By by) : of_vertex(vertices, none) {
  // Edges join their ends into sets, whose roots are their lowest vertices.
  std::vector<std::int32_t> parents(vertices, none);
  const auto root_of = [&](std::int32_t vertex) {
    if (parents[vertex] == none) parents[vertex] = vertex;
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  edges.for_each([&](std::int32_t from, std::int32_t to, Index uses) {
    if (by == By::open_edge && uses > 1) return;
    const std::int32_t first = root_of(from), second = root_of(to);
    parents[std::max(first, second)] = std::min(first, second);
  });
  for (std::int32_t vertex = 0; vertex < vertices; ++vertex) {
    if (parents[vertex] != none) of_vertex[vertex] = parents[vertex] == vertex ? count++ : of_vertex[root_of(vertex)];
  }
}

std::vector<bool> find_spikes(const Mesh& mesh) {
  constexpr double least_height_over_radius = 1.5;
  constexpr int least_ring = 6;  // Three triangles give two neighbours each
  struct Ring {
    Point offsets{};
    double squares = 0;
    int count = 0;
  };
  std::vector<Ring> rings(mesh.vertices.size());
  const auto join = [&](std::int32_t from, std::int32_t to) {
    const Point side = mesh.vertices[to] - mesh.vertices[from];
    rings[from] = {rings[from].offsets + side, rings[from].squares + squared_norm(side), rings[from].count + 1};
    rings[to] = {rings[to].offsets - side, rings[to].squares + squared_norm(side), rings[to].count + 1};
  };
  for (const auto [a, b, c] : mesh.triangles) join(a, b), join(b, c), join(c, a);

  std::vector<bool> spikes(rings.size());
  for (std::size_t vertex = 0; vertex < rings.size(); ++vertex) {
    const auto& [offsets, squares, count] = rings[vertex];
    if (count < least_ring) continue;
    const double squared_height = squared_norm(offsets) / square(count);
    spikes[vertex] = squared_height > square(least_height_over_radius) * (squares / count - squared_height);
  }
  return spikes;
}

}  // namespace facewright
