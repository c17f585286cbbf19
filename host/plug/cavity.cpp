#include "host/plug/cavity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "facewright/closest_points.hpp"
#include "facewright/error.hpp"
#include "facewright/plug.hpp"
#include "host/plug/solid.hpp"

namespace facewright::plug {
namespace {

/// The skin's nodes within the rim.
std::vector<Point> skin_within(const Relief& skin, const Ring& rim) {
  std::vector<Point> outline, points;
  for (const Point point : rim) outline.push_back(skin.place(Skin::site_of(point)));
  for (int row = 0; row < skin.rows(); ++row) {
    std::vector<double> ends;
    for (Point from = outline.back(); const Point to : outline) {
      if ((from.x > row) != (to.x > row)) ends.push_back(between(from, to, (row - from.x) / (to.x - from.x)).y);
      from = to;
    }
    std::ranges::sort(ends);
    for (std::size_t end = 0; end + 1 < ends.size(); end += 2) {
      for (int column = static_cast<int>(ends[end]) + 1; column < ends[end + 1]; ++column) {
        points.push_back(skin(row, column) * Skin::direction_of(skin.site(row, column)));
      }
    }
  }
  return points;
}

void raise_over_ball(Relief& dome, Point centre, double radius) {
  const Point site = Skin::site_of(centre), place = dome.place(site);
  const double window = norm(Skin::site_of(centre + radius * unit(cross(centre, {1, 0, 0}))) - site) / dome.step();
  const auto first = [&](double middle) { return greater(static_cast<int>(middle - window) + 1, 0); };
  for (int row = first(place.x); row < lesser(place.x + window, 1.0 * dome.rows()); ++row) {
    for (int column = first(place.y); column < lesser(place.y + window, 1.0 * dome.columns()); ++column) {
      const double along = dot(centre, Skin::direction_of(dome.site(row, column)));
      const double within = square(radius) + square(along) - squared_norm(centre);
      if (within > 0) dome(row, column) = greater(dome(row, column), along + root(within));
    }
  }
}

/// Along rows and then columns, each node becomes the fold of combine(so far, a neighbour, how many nodes away).
template <class Combine>
void filter(Relief& relief, int window, double start, const Combine& combine) {
  for (const bool along_row : {true, false}) {
    const Relief old = relief;
    old.for_each([&](int row, int column) {
      double value = start;
      for (int away = -window; away <= window; ++away) {
        value = combine(value,
                        along_row ? old(row, std::clamp(column + away, 0, old.columns() - 1))
                                  : old(std::clamp(row + away, 0, old.rows() - 1), column),
                        away);
      }
      relief(row, column) = value;
    });
  }
}

/// Fills what a large ball cannot roll into, as the mask shop fills a cast's nostrils and mouth with clay.
void fill_hollows(Relief& dome) {
  constexpr double ball_radius = 24;
  const int window = static_cast<int>(ball_radius / dome.step());
  const auto sag = [&](int away) { return square(away * dome.step()) / (2 * ball_radius); };
  filter(dome, window, -infinity, [&](double most, double r, int away) { return greater(most, r - sag(away)); });
  filter(dome, window, infinity, [&](double least, double r, int away) { return lesser(least, r + sag(away)); });
}

Relief dome_over(const Relief& skin, std::span<const Point> features, const Ring& rim, double clearance) {
  constexpr double step = 2, margin = 8;
  Relief dome(sites_around(rim, margin), step);
  dome.for_each([&](int row, int column) { dome(row, column) = skin.radius(dome.site(row, column)); });
  for (const Point point : features) raise_over_ball(dome, point, clearance);
  fill_hollows(dome);
  for (int pass = 0; pass < 2; ++pass) {
    filter(dome, 1, 0, [](double total, double r, int away) { return total + (away == 0 ? 0.5 : 0.25) * r; });
  }
  return dome;
}

/// A wall leaves the rim straight away from the centre, and bends over into the dome within `shoulder` sites.
std::vector<Ring> rings_under(const Meridians& meridians, const Relief& dome, const Relief& skin, const Ring& rim,
                              double shoulder) {
  constexpr int dome_rings = 20, wall_rings = 5;
  std::vector<Ring> rings(dome_rings + wall_rings + 1, rim);
  for (int j = 0; j < meridians.count(); ++j) {
    const double rim_site = reach_of(Skin::site_of(rim[j]));
    const double wall = greater(dome.radius(rim_site * meridians.heading(j)) - norm(rim[j]), 0.0);
    for (int ring = 0; ring < dome_rings; ++ring) {
      rings[ring][j] = dome.at((rim_site - shoulder) * ring / dome_rings * meridians.heading(j));
    }
    for (int ring = 0; ring < wall_rings; ++ring) {
      const double angle = std::numbers::pi / 2 * ring / wall_rings;
      const Point site = (rim_site - shoulder * (1 - std::sin(angle))) * meridians.heading(j);
      const double radius = greater(dome.radius(site) - wall * (1 - std::cos(angle)), skin.radius(site));
      rings[dome_rings + ring][j] = radius * Skin::direction_of(site);
    }
  }
  return rings;
}

double measure_clearance(const Executor& executor, std::span<const Ring> rings, std::span<const Point> features,
                         double reach) {
  const Array<SurfacePoint> closest = Bvh(executor, stitch(rings)).closest_points(features, reach);
  double least = reach;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (closest[i].distance < least && distance_to_loop(features[i], rings.back()) > plug_rim_margin) {
      least = closest[i].distance;
    }
  }
  return least;
}

}  // namespace

Cavity hollow_cavity(const Executor& executor, const Meridians& meridians, const Relief& skin, const Ring& rim,
                     double allowance) {
  // Smoothing and flat triangles each take a little of the clearance, and skin between the nodes may stand higher.
  constexpr double between_nodes = 0.15;
  struct Attempt {
    double spare, shoulder;
  };
  const std::vector<Point> features = skin_within(skin, rim);
  Cavity cavity{};
  for (const auto [spare, shoulder] : {Attempt{0.9, 3}, {1.5, 1.5}, {2.5, 0.75}}) {
    const double clearance = plug_clearance + allowance + spare;
    cavity.rings = rings_under(meridians, dome_over(skin, features, rim, clearance), skin, rim, shoulder);
    cavity.least_clearance = measure_clearance(executor, cavity.rings, features, clearance);
    if (cavity.least_clearance >= plug_clearance + between_nodes) return cavity;
  }
  throw InputError(fmt::format("the skin rises so steeply from the inner curve that the cavity clears it by {:.1f} mm",
                               cavity.least_clearance));
}

}  // namespace facewright::plug
