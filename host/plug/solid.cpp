#include "host/plug/solid.hpp"

#include <algorithm>
#include <vector>

namespace facewright::plug {
namespace {

/// In mm. Single precision moves a point off its meridian by a hundredth of this.
constexpr double least_gap = 1e-3;

bool is_one_point(const Ring& ring) { return ring[0] == ring[1]; }

/// Which diagonal cuts the quadrilateral between two rings and two meridians: the shorter.
bool cuts_forwards(const Ring& from, const Ring& to, std::size_t j, std::size_t next) {
  return squared_norm(to[next] - from[j]) < squared_norm(to[j] - from[next]);
}

/// A point from the centre, with the tangent of its angle from the axis.
struct Sighted {
  Point point;
  double slant;
};

/// An edge from one meridian to the next.
struct Rung {
  Sighted from, to;
};

/// Those between meridian j and the next, in the order of the rings. Two in a row are the sides of a triangle.
void list_rungs(std::span<const Ring> rings, std::size_t j, Point centre, std::vector<Rung>& rungs) {
  const std::size_t next = (j + 1) % rings[0].size();
  const auto sight = [&](Point p) { return Sighted{p - centre, reach_of(p - centre) / (p.z - centre.z)}; };
  rungs.assign(1, {sight(rings[0][j]), sight(rings[0][next])});
  for (std::size_t ring = 1; ring < rings.size(); ++ring) {
    const Rung last = rungs.back(), level = {sight(rings[ring][j]), sight(rings[ring][next])};
    const bool forwards = cuts_forwards(rings[ring - 1], rings[ring], j, next);
    if (!is_one_point(rings[ring - 1]))
      rungs.push_back(forwards ? Rung{last.from, level.to} : Rung{level.from, last.to});
    rungs.push_back(level);
  }
}

/// Whether each triangle runs on, away from the axis, as seen from the centre.
bool fans_outwards(std::span<const Rung> rungs) {
  for (std::size_t k = 1; k < rungs.size(); ++k) {
    const Point a = rungs[k - 1].from.point, b = rungs[k - 1].to.point;
    const Point from = rungs[k].from.point, to = rungs[k].to.point;
    const double turn = a == b ? dot(a, cross(to, from)) : dot(a, cross(b, from == a ? to : from));
    if (!(turn > 0 && from.z > 0)) return false;
  }
  return true;
}

/// Whether each point of `rungs` on the first meridian lies beyond (side 1) or short of (side -1) the other surface.
bool keeps_to_side(std::span<const Rung> rungs, std::span<const Rung> other, double side) {
  std::size_t k = 1;
  for (const Rung& rung : rungs) {
    const auto [point, slant] = rung.from;
    if (slant <= other.front().from.slant || point == other.back().from.point) continue;
    while (k + 1 < other.size() && other[k].from.slant < slant) ++k;
    const Point a = other[k - 1].from.point, b = other[k].from.point;
    const double share = norm(cross(a, point)) / norm(cross(b - a, point));
    if (!(side * (norm(point) - norm(between(a, b, share))) > least_gap)) return false;
  }
  return true;
}

/// Whether the shell's rung is the further wherever two rungs cross, as seen from the centre.
bool passes_over(std::span<const Rung> shell, std::span<const Rung> face_side) {
  auto first = face_side.begin();
  for (const auto& [p, q] : shell) {
    while (first != face_side.end() && first->from.slant <= p.slant && first->to.slant <= q.slant) ++first;
    for (auto rung = first; rung != face_side.end() && (rung->from.slant < p.slant || rung->to.slant < q.slant);
         ++rung) {
      const auto& [a, b] = *rung;
      if ((a.slant - p.slant) * (b.slant - q.slant) >= 0) continue;
      const Point normal = cross(b.point - a.point, q.point - p.point);
      if (!(dot(normal, p.point) / dot(normal, a.point) > 1 + least_gap / norm(a.point))) return false;
    }
  }
  return true;
}

}  // namespace

Mesh stitch(std::span<const Ring> rings) {
  const std::size_t count = rings[0].size();
  Mesh mesh;
  mesh.vertices.reserve(rings.size() * count);
  mesh.triangles.reserve(2 * rings.size() * count);
  std::vector<std::size_t> starts;
  for (const Ring& ring : rings) {
    starts.push_back(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), ring.begin(), is_one_point(ring) ? ring.begin() + 1 : ring.end());
  }
  const auto vertex = [&](std::size_t ring, std::size_t j) {
    return static_cast<std::int32_t>(starts[ring] + (is_one_point(rings[ring]) ? 0 : j));
  };
  const auto add = [&](std::int32_t a, std::int32_t b, std::int32_t c) {
    if (a != b && b != c && c != a) mesh.triangles.push_back({a, b, c});
  };
  for (std::size_t ring = 1; ring < rings.size(); ++ring) {
    for (std::size_t j = 0; j < count; ++j) {
      const std::size_t next = j + 1 < count ? j + 1 : 0;
      const std::int32_t a = vertex(ring - 1, j), b = vertex(ring, j), c = vertex(ring, next),
                         d = vertex(ring - 1, next);
      if (cuts_forwards(rings[ring - 1], rings[ring], j, next)) {
        add(a, b, c), add(a, c, d);
      } else {
        add(a, b, d), add(b, c, d);
      }
    }
  }
  return mesh;
}

// Between two meridians, the reciprocal of a surface's distance is linear over each triangle. So the two surfaces are
// nearest at a vertex of one of them, or where their edges cross.
bool bound_a_solid(std::span<const Ring> face_side, std::span<const Ring> shell, Point centre) {
  std::vector<Rung> below, above;
  for (std::size_t j = 0; j < shell[0].size(); ++j) {
    list_rungs(face_side, j, centre, below);
    list_rungs(shell, j, centre, above);
    std::ranges::reverse(above);
    if (!(fans_outwards(below) && fans_outwards(above) && keeps_to_side(below, above, -1) &&
          keeps_to_side(above, below, 1) && passes_over(above, below))) {
      return false;
    }
  }
  return true;
}

double enclosed_volume(const Mesh& mesh) {
  double sixfold = 0;
  for (const auto [a, b, c] : mesh.triangles)
    sixfold += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c]));
  return sixfold / 6;
}

}  // namespace facewright::plug
