#include "host/model/base_mesh.hpp"

#include <numeric>

#include "host/geometry/edges.hpp"
#include "host/geometry/welder.hpp"
#include "kernels/math/point.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// Calls visit(from, to) for each side of each triangle that is there at the start.
template <class Visit>
void for_each_side(const Mesh& mesh, Visit visit) {
  for (std::size_t i = 0, count = mesh.triangles.size(); i < count; ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    visit(a, b), visit(b, c), visit(c, a);
  }
}

struct PointTally {
  Point total{};
  int count = 0;

  void add(Point point) { total = total + point, ++count; }
  Point mean() const { return (1.0 / count) * total; }
};

void flatten_spikes(Mesh& mesh) {
  const std::vector<bool> spikes = find_spikes(mesh);
  std::vector<PointTally> rings(mesh.vertices.size());
  for_each_side(mesh, [&](std::int32_t from, std::int32_t to) {
    if (spikes[from] && !spikes[to]) rings[from].add(mesh.vertices[to]);
  });
  for (std::size_t i = 0; i < rings.size(); ++i)
    mesh.vertices[i] = rings[i].count > 0 ? rings[i].mean() : mesh.vertices[i];
}

/// With a fan each. Open eyes and mouths are wider.
void close_small_holes(Mesh& mesh) {
  constexpr double greatest_radius = 11;
  const Edges edges(mesh);
  const Connections rims(edges, std::ssize(mesh.vertices), Connections::By::open_edge);
  std::vector<PointTally> centres(rims.count);
  std::vector<double> radii(rims.count);
  for (std::size_t i = 0; i < rims.of_vertex.size(); ++i) {
    if (rims.of_vertex[i] != Connections::none) centres[rims.of_vertex[i]].add(mesh.vertices[i]);
  }
  for (std::size_t i = 0; i < rims.of_vertex.size(); ++i) {
    if (const std::int32_t rim = rims.of_vertex[i]; rim != Connections::none)
      radii[rim] = greater(radii[rim], norm(mesh.vertices[i] - centres[rim].mean()));
  }
  const auto first_hub = static_cast<std::int32_t>(mesh.vertices.size());
  for (const PointTally& centre : centres) mesh.vertices.push_back(centre.mean());
  for_each_side(mesh, [&](std::int32_t from, std::int32_t to) {
    const std::int32_t rim = rims.of_vertex[from];
    if (rim != Connections::none && radii[rim] < greatest_radius && edges.uses(from, to) == 1)
      mesh.triangles.push_back({to, from, first_hub + rim});
  });
}

/// A mesh is turned over as a whole; a cloud's triangles wind either way, and so go one by one.
void wind_outward(Mesh& mesh, bool one_by_one) {
  constexpr Point inside_head = {0, 0, -70};
  const auto outwardness = [&](Triangle triangle) {
    const Point a = mesh.vertices[triangle.a], ray = a - inside_head;
    return dot(cross(mesh.vertices[triangle.b] - a, mesh.vertices[triangle.c] - a), ray) /
           square(1 + squared_norm(ray));
  };
  double total = 0;
  for (const Triangle triangle : mesh.triangles) total += outwardness(triangle);
  for (Triangle& triangle : mesh.triangles) {
    if ((one_by_one ? outwardness(triangle) : total) < 0) std::swap(triangle.b, triangle.c);
  }
}

void sort_by_halves(std::span<std::int32_t> order, std::span<const Point> vertices) {
  if (order.size() <= 4) return;
  Box box;
  for (const std::int32_t vertex : order) box.add(vertices[vertex]);
  const Point size = box.high - box.low;
  double Point::* longest = size.x > size.y ? &Point::x : &Point::y;
  if (size.z > size.*longest) longest = &Point::z;
  const std::size_t half = order.size() / 2;
  std::nth_element(order.begin(), order.begin() + static_cast<Index>(half), order.end(),
                   [&](std::int32_t a, std::int32_t b) { return vertices[a].*longest < vertices[b].*longest; });
  sort_by_halves(order.first(half), vertices);
  sort_by_halves(order.subspan(half), vertices);
}

/// Each search of a scan then goes much as the last one did, which the caches and the branch predictor repay.
void order_by_place(Mesh& mesh) {
  std::vector<std::int32_t> order(mesh.vertices.size()), places(order.size());
  std::ranges::iota(order, 0);
  sort_by_halves(order, mesh.vertices);
  Array<Point> sorted(order.size());
  for (std::int32_t place = 0; place < std::ssize(order); ++place) {
    sorted[place] = mesh.vertices[order[place]];
    places[order[place]] = place;
  }
  mesh.vertices = std::move(sorted);
  for (auto& [a, b, c] : mesh.triangles) a = places[a], b = places[b], c = places[c];
}

}  // namespace

Mesh mended_base(const Mesh& warped, bool was_cloud) {
  Mesh mesh = welded(warped);
  std::erase_if(mesh.triangles, [](Triangle t) { return t.a == t.b || t.b == t.c || t.c == t.a; });
  flatten_spikes(mesh);
  if (!was_cloud) close_small_holes(mesh);
  wind_outward(mesh, was_cloud);
  order_by_place(mesh);
  return mesh;
}

}  // namespace facewright::model
