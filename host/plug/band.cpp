#include "host/plug/band.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "facewright/error.hpp"
#include "facewright/plug.hpp"
#include "host/geometry/shapes.hpp"

namespace facewright::plug {
namespace {

Series seal_sites(const Meridians& meridians) {
  Series sites;
  for (const Point point : meridians.seal()) sites.push_back(reach_of(Skin::site_of(point)));
  return sites;
}

/// Each meridian is followed until the skin is `width` from the nearest part of the line, which it may cross aslant.
Series outer_sites(const Meridians& meridians, const Relief& skin, const Series& seal, double width) {
  constexpr double near_enough = 0.02, least_stride = 0.5, furthest_site = 125, smoothing = 0.012;
  Ring line(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) line[j] = skin.at(seal[j] * meridians.heading(j));
  Series sites(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) {
    double site = seal[j], distance = 0, stride = least_stride, before = 0;
    for (; distance < width - near_enough; site += stride) {
      if (site > furthest_site) throw OptionError(fmt::format("a band of {} mm is too wide for this face", width));
      if (distance > before) {
        stride = std::clamp(stride * (width - distance) / (distance - before), least_stride, 4 * stride);
      }
      before = distance;
      distance = distance_to_loop(skin.at((site + stride) * meridians.heading(j)), line);
    }
    sites[j] = greater(site - stride * (distance - width) / (distance - before), seal[j] + 0.1);
  }
  // Where the line is concave, its offset has corners.
  sites = meridians.along_line(smoothing).mean(sites);
  for (int j = 0; j < meridians.count(); ++j) sites[j] = greater(sites[j], seal[j] + 0.1);
  return sites;
}

Series sites_through_delineators(const Meridians& meridians, std::span<const Point> delineators, double ease) {
  constexpr std::array numbers = {2, 3, 6, 9, 11, 14, 10, 7, 4, 1};
  std::vector<Point> corners(numbers.size());
  std::ranges::transform(numbers, corners.begin(), [&](int number) { return Skin::site_of(delineators[number - 1]); });
  Series sites = meridians.crossings(subdivided(corners, 12));
  for (double& site : sites) site += ease;
  return sites;
}

/// The cavity's wall and the plug's edge may both run straight away from the centre, so the room between them is
/// measured across that direction.
Series drawn_in_for_wall(const Meridians& meridians, const Relief& skin, Series inner, const Series& seal,
                         const Series& outer) {
  constexpr double room = plug_wall + 0.3, least_width = 1.5, least_site = 6, stride = 0.1, smoothing = 0.012;
  Ring edge(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) edge[j] = Skin::direction_of(outer[j] * meridians.heading(j));
  Series excess(meridians.count());
  for (int j = 0; j < meridians.count(); ++j) {
    double site = lesser(inner[j], seal[j] - least_width);
    while (site > 0) {
      const Point point = skin.at(site * meridians.heading(j));
      const double lack = room - norm(point) * distance_to_loop(unit(point), edge);
      if (!(lack > 0)) break;
      site -= greater(lack / 2, stride);
    }
    excess[j] = inner[j] - site;
  }
  excess = meridians.along_line(smoothing).ceiling(excess);
  for (int j = 0; j < meridians.count(); ++j) inner[j] -= excess[j];
  if (std::ranges::all_of(inner, [](double site) { return site > least_site; })) return inner;
  throw InputError("the delineators beside the nose, mouth and chin do not surround the middle of the seal line");
}

/// From 1 at 0, smoothly, to 0 at 1 and beyond.
double fading(double share) { return square(1 - square(lesser(share, 1.0))); }

}  // namespace

Band lay_band(const Meridians& meridians, const Relief& skin, std::span<const Point> delineators, double ease,
              double width) {
  constexpr double greatest_lift = 10, lift_fades_over = 6;
  const Series seal = seal_sites(meridians), outer = outer_sites(meridians, skin, seal, width);
  const Series inner =
      drawn_in_for_wall(meridians, skin, sites_through_delineators(meridians, delineators, ease), seal, outer);
  const int inside = static_cast<int>(std::ceil(24 / skin.step()));
  const int outside = 1 + static_cast<int>(std::ceil(width / skin.step()));
  Band band{std::vector(inside + 1 + outside, meridians.seal()), inside};
  for (int j = 0; j < meridians.count(); ++j) {
    const double lift = norm(meridians.seal()[j]) - skin.radius(seal[j] * meridians.heading(j));
    if (!(magnitude(lift) < greatest_lift)) {
      throw InputError(fmt::format("the seal line lies {:.0f} mm off the skin", magnitude(lift)));
    }
    for (int ring = 0; ring < std::ssize(band.rings); ++ring) {
      if (ring == inside) continue;
      const double span = (ring < inside ? inner[j] : outer[j]) - seal[j];
      const double along = span * std::abs(ring - inside) / (ring < inside ? inside : outside);
      const Point site = (seal[j] + along) * meridians.heading(j);
      const double share_of_lift = fading(magnitude(along) / lesser(magnitude(span), lift_fades_over));
      band.rings[ring][j] = (skin.radius(site) + share_of_lift * lift) * Skin::direction_of(site);
    }
  }
  return band;
}

}  // namespace facewright::plug
