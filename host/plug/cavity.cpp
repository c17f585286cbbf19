#include "host/plug/cavity.hpp"

#include <algorithm>

#include "facewright/closest_points.hpp"
#include "facewright/plug.hpp"
#include "host/geometry/shapes.hpp"
#include "host/plug/solid.hpp"

namespace facewright::plug {
namespace {

/// The skin's nodes within the rim.
struct Features {
  std::vector<Point> points;
  std::vector<double> from_rim;
};

Features skin_within(const Relief& skin, const Ring& rim) {
  constexpr int rim_corners = 96;
  const std::vector<Point> coarse_rim = resampled(rim, rim_corners);
  Features features;
  std::vector<Point> outline;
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
        features.points.push_back(skin(row, column) * Skin::direction_of(skin.site(row, column)));
        features.from_rim.push_back(distance_to_loop(features.points.back(), coarse_rim));
      }
    }
  }
  return features;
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

Relief dome_over(const Relief& skin, const Features& features, const Ring& rim, const CavityShape& shape) {
  constexpr double step = 2, margin = 18;
  Relief dome(sites_around(rim, margin), step);
  for (std::size_t i = 0; i < features.points.size(); ++i) {
    const double radius = lesser(shape.clearance * features.from_rim[i] / plug_rim_margin, shape.deep_clearance);
    raise_over_ball(dome, features.points[i], radius);
  }
  fill_hollows(dome);
  // Only now, since the cheeks would have held the filling high above the rim.
  dome.for_each([&](int row, int column) {
    dome(row, column) = greater(dome(row, column), skin.radius(dome.site(row, column)));
  });
  for (int pass = 0; pass < 2; ++pass) {
    filter(dome, 1, 0, [](double total, double r, int away) { return total + (away == 0 ? 0.5 : 0.25) * r; });
  }
  return dome;
}

std::vector<Ring> rings_under(const Meridians& meridians, const Relief& dome, const Relief& skin, const Ring& rim,
                              double shoulder) {
  constexpr int dome_rings = 22, wall_rings = 5;
  std::vector<Ring> rings(dome_rings + wall_rings + 1, rim);
  for (int j = 0; j < meridians.count(); ++j) {
    const double rim_site = reach_of(Skin::site_of(rim[j]));
    const double wall = greater(dome.radius(rim_site * meridians.heading(j)) - norm(rim[j]), 0.0);
    for (int ring = 0; ring < dome_rings; ++ring) {
      rings[ring][j] = dome.at((rim_site - shoulder) * ring / dome_rings * meridians.heading(j));
    }
    for (int ring = 0; ring < wall_rings; ++ring) {
      const double share = 1.0 * ring / wall_rings;
      const Point site = (rim_site - shoulder * (1 - share)) * meridians.heading(j);
      const double radius = greater(dome.radius(site) - wall * square(share), skin.radius(site));
      rings[dome_rings + ring][j] = radius * Skin::direction_of(site);
    }
  }
  return rings;
}

/// No more than `reach`.
double measure_clearance(const Executor& executor, std::span<const Ring> rings, const Features& features,
                         double reach) {
  // Skin that lies just beyond the margin may have its nearest node just within it.
  constexpr double margin = plug_rim_margin - 0.5;
  std::vector<Point> points;
  for (std::size_t i = 0; i < features.points.size(); ++i) {
    if (features.from_rim[i] > margin) points.push_back(features.points[i]);
  }
  double least = reach;
  for (const SurfacePoint& closest : Bvh(executor, stitch(rings)).closest_points(points, reach)) {
    least = lesser(least, closest.distance);
  }
  return least;
}

}  // namespace

Cavity hollow_cavity(const Executor& executor, const Meridians& meridians, const Relief& skin, const Ring& rim,
                     const CavityShape& shape) {
  const Features features = skin_within(skin, rim);
  std::vector<Ring> rings = rings_under(meridians, dome_over(skin, features, rim, shape), skin, rim, shape.shoulder);
  const double clearance = measure_clearance(executor, rings, features, shape.deep_clearance);
  return {std::move(rings), clearance};
}

}  // namespace facewright::plug
