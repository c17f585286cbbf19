#include "tests/support/solids.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace facewright::test {
namespace {

using Corners = std::array<Point, 3>;

Point offset(Point from, Point to) { return {to.x - from.x, to.y - from.y, to.z - from.z}; }
double inner_product(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Point outer_product(Point a, Point b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
double length_of(Point a) { return std::sqrt(inner_product(a, a)); }

Corners corners_of(const Mesh& mesh, Triangle t) {
  return {mesh.vertices[t.a], mesh.vertices[t.b], mesh.vertices[t.c]};
}
Point normal_of(const Corners& t) { return outer_product(offset(t[0], t[1]), offset(t[0], t[2])); }
double handedness(Point a, Point b, Point c, Point d) { return inner_product(normal_of({a, b, c}), offset(a, d)); }

Box box_of(const Corners& corners) {
  Box box;
  for (const Point corner : corners) box.add(corner);
  return box;
}

/// Along the axis on which they are furthest apart; negative if they overlap.
double gap_between(const Box& a, const Box& b) {
  return std::max({a.low.x - b.high.x, b.low.x - a.high.x, a.low.y - b.high.y, b.low.y - a.high.y, a.low.z - b.high.z,
                   b.low.z - a.high.z});
}

bool has_edge_through(const Corners& piercing, const Corners& t) {
  for (int k = 0; k < 3; ++k) {
    const Point p = piercing[k], q = piercing[(k + 1) % 3];
    if (std::ranges::count(t, p) + std::ranges::contains(t, q)) continue;
    if (handedness(t[0], t[1], t[2], p) * handedness(t[0], t[1], t[2], q) >= 0) continue;
    const double a = handedness(p, q, t[0], t[1]), b = handedness(p, q, t[1], t[2]), c = handedness(p, q, t[2], t[0]);
    if (a * b >= 0 && b * c >= 0 && c * a >= 0) return true;
  }
  return false;
}

double distance_to_side(Point point, Point a, Point b) {
  const Point side = offset(a, b), to = offset(a, point);
  const double share = std::clamp(inner_product(side, to) / inner_product(side, side), 0.0, 1.0);
  return length_of(offset({share * side.x, share * side.y, share * side.z}, to));
}

double distance_to_triangle(Point point, const Corners& t) {
  const Point normal = normal_of(t);
  for (int k = 0; k < 3; ++k) {
    if (inner_product(normal_of({t[k], t[(k + 1) % 3], point}), normal) < 0) return distance_to_polygon(point, t);
  }
  return std::abs(inner_product(normal, offset(t[0], point))) / length_of(normal);
}

/// Each triangle's sides, in order of their ends.
struct Side {
  int from, to;
  bool operator<(const Side& other) const { return from != other.from ? from < other.from : to < other.to; }
};

std::vector<Side> sides_of(const Mesh& mesh) {
  std::vector<Side> sides;
  for (const auto [a, b, c] : mesh.triangles) {
    sides.insert(sides.end(), {{a, b}, {b, c}, {c, a}});
  }
  std::sort(sides.begin(), sides.end());
  return sides;
}

auto key_of(Point p) { return std::tuple(p.x, p.y, p.z); }

}  // namespace

// Triangles are swept along x within slabs of y, and only those whose boxes overlap are tried.
bool crosses_itself(const Mesh& mesh) {
  constexpr double slab = 3;
  struct Boxed {
    Corners corners;
    Box box;
  };
  std::map<int, std::vector<Boxed>> slabs;
  for (const Triangle triangle : mesh.triangles) {
    const Corners corners = corners_of(mesh, triangle);
    const Box box = box_of(corners);
    for (int k = static_cast<int>(std::floor(box.low.y / slab)); k * slab <= box.high.y; ++k)
      slabs[k].push_back({corners, box});
  }
  for (auto& [number, within] : slabs) {
    std::ranges::sort(within, {}, [](const Boxed& each) { return each.box.low.x; });
    for (auto a = within.begin(); a != within.end(); ++a) {
      for (auto b = a + 1; b != within.end() && b->box.low.x <= a->box.high.x; ++b) {
        if (gap_between(a->box, b->box) >= 0) continue;
        if (has_edge_through(a->corners, b->corners) || has_edge_through(b->corners, a->corners)) return true;
      }
    }
  }
  return false;
}

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle triangle : mesh.triangles) {
    const Corners t = corners_of(mesh, triangle);
    volume += normal_of(t).z / 2 * (t[0].z + t[1].z + t[2].z) / 3;
  }
  return volume;
}

std::string solid_fault(const Mesh& mesh) {
  const std::vector<Side> sides = sides_of(mesh);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (i > 0 && !(sides[i - 1] < sides[i])) return "two triangles run the same way along an edge";
    if (!std::binary_search(sides.begin(), sides.end(), Side{sides[i].to, sides[i].from})) return "an edge is open";
  }
  if (2 * mesh.vertices.size() != mesh.triangles.size() + 4) return "it is not one surface without handles";
  const auto is_flat = [&](Triangle t) { return !(length_of(normal_of(corners_of(mesh, t))) > 1e-6); };
  if (std::ranges::any_of(mesh.triangles, is_flat)) return "a triangle is flat";
  if (volume_of(mesh) <= 0) return "it faces inwards";
  return crosses_itself(mesh) ? "it crosses itself" : "";
}

double distance_to_polygon(Point point, std::span<const Point> corners) {
  double least = HUGE_VAL;
  for (Point from = corners.back(); const Point to : corners) {
    least = std::min(least, distance_to_side(point, from, to));
    from = to;
  }
  return least;
}

double least_distance(std::span<const Point> points, const Mesh& mesh) {
  std::vector<Point> by_x(points.begin(), points.end());
  std::ranges::sort(by_x, {}, &Point::x);
  double least = HUGE_VAL;
  for (const Triangle triangle : mesh.triangles) {
    const Corners corners = corners_of(mesh, triangle);
    const Box box = box_of(corners);
    auto point = std::ranges::lower_bound(by_x, box.low.x - least, {}, &Point::x);
    for (; point != by_x.end() && point->x < box.high.x + least; ++point) {
      if (gap_between(box, {*point, *point}) < least) least = std::min(least, distance_to_triangle(*point, corners));
    }
  }
  return least;
}

std::vector<double> heights_over(const Mesh& mesh, double x, double y) {
  std::vector<double> heights;
  for (const Triangle triangle : mesh.triangles) {
    const Corners t = corners_of(mesh, triangle);
    const auto weight = [&](int k) { return normal_of({t[(k + 1) % 3], t[(k + 2) % 3], {x, y, 0}}).z; };
    const double a = weight(0), b = weight(1), c = weight(2);
    if (a * b > 0 && b * c > 0) heights.push_back((a * t[0].z + b * t[1].z + c * t[2].z) / (a + b + c));
  }
  std::ranges::sort(heights);
  return heights;
}

double upwardness(const Mesh& mesh, Triangle triangle) {
  const Point normal = normal_of(corners_of(mesh, triangle));
  return normal.z / length_of(normal);
}

std::vector<Mesh> cut_along(const Mesh& mesh, const std::vector<std::vector<Point>>& loops) {
  std::set<std::tuple<double, double, double>> on_loops;
  for (const auto& loop : loops) std::ranges::transform(loop, std::inserter(on_loops, on_loops.end()), key_of);

  // Vertices off the loops join into sets, and each triangle goes with such a vertex of its own.
  std::vector<int> parents(mesh.vertices.size());
  for (int i = 0; i < std::ssize(parents); ++i) parents[i] = on_loops.contains(key_of(mesh.vertices[i])) ? -1 : i;
  const auto set_of = [&](int vertex) {
    while (vertex >= 0 && parents[vertex] != vertex)
      vertex = parents[vertex] = parents[vertex] < 0 ? -1 : parents[parents[vertex]];
    return vertex;
  };
  const auto set_of_triangle = [&](Triangle t) { return std::max({set_of(t.a), set_of(t.b), set_of(t.c)}); };
  for (const Triangle t : mesh.triangles) {
    const int joined = set_of_triangle(t);
    for (const int set : {set_of(t.a), set_of(t.b), set_of(t.c)}) {
      if (set >= 0) parents[set] = joined;
    }
  }
  std::map<int, std::vector<Triangle>> by_set;
  for (const Triangle t : mesh.triangles) by_set[set_of_triangle(t)].push_back(t);

  std::vector<Mesh> pieces;
  for (const auto& [set, triangles] : by_set) {
    Mesh& piece = pieces.emplace_back();
    std::vector<int> places(mesh.vertices.size(), -1);
    const auto place = [&](int vertex) {
      if (places[vertex] < 0)
        places[vertex] = static_cast<int>(piece.vertices.size()), piece.vertices.push_back(mesh.vertices[vertex]);
      return places[vertex];
    };
    for (const auto [a, b, c] : triangles) piece.triangles.push_back({place(a), place(b), place(c)});
  }
  return pieces;
}

}  // namespace facewright::test
