#include "host/report/relief.hpp"

#include <algorithm>
#include <array>

#include "host/geometry/shapes.hpp"
#include "host/kriging/kriged_face.hpp"
#include "host/report/plot.hpp"
#include "kernels/math/point.hpp"

namespace facewright::report {
namespace {

constexpr int relief_rings = 24, relief_spokes = 96;

/// Rings from the origin out to the seal line, in the viewer's frame: x right, y up and z near.
std::vector<Point> turned_rings(const Inspection& face) {
  using namespace kernels;
  constexpr double turn = 0.7;
  const std::vector<Point> rim = resampled(face.oriented.seal, relief_spokes);
  std::vector<Point> nodes;
  for (int ring = 0; ring <= relief_rings; ++ring) {
    for (const Point point : rim) nodes.push_back((1.0 * ring / relief_rings) * point);
  }
  std::ranges::transform(nodes, krige_face(face, nodes).sum(), nodes.begin(), [&](Point node, double z) {
    return Point{z * std::sin(turn) - node.y * std::cos(turn), node.x, z * std::cos(turn) + node.y * std::sin(turn)};
  });
  return nodes;
}

}  // namespace

Html relief_plot(const Inspection& face, double height) {
  using namespace kernels;
  using Facet = std::array<Point, 4>;
  const std::vector<Point> nodes = turned_rings(face);
  const auto node = [&](int ring, int spoke) { return nodes[ring * relief_spokes + spoke % relief_spokes]; };
  std::vector<Facet> facets;
  for (int ring = 0; ring < relief_rings; ++ring) {
    for (int spoke = 0; spoke < relief_spokes; ++spoke)
      facets.push_back({node(ring, spoke), node(ring, spoke + 1), node(ring + 1, spoke + 1), node(ring + 1, spoke)});
  }
  std::ranges::sort(facets, {}, [](const Facet& facet) { return facet[0].z + facet[2].z; });

  const Point light = unit({0.25, 0.55, 1});
  Plot plot("The surface in relief", {height, height, true}, {}, {});
  for (const auto& [a, b, c, d] : facets) {
    plot.tile({{a.x, a.y}, {b.x, b.y}, {c.x, c.y}, {d.x, d.y}},
              ramp_colour(Ramp::shading, dot(light, unit(cross(c - a, d - b)))));
  }
  return plot.svg();
}

}  // namespace facewright::report
