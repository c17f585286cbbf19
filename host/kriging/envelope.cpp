#include "host/kriging/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

#include "kernels/core/tasks.hpp"

namespace facewright {
namespace {

/// In units of the ranges, and turned so that the sweep runs along the first.
struct SweptSite {
  double along, across;
  int place;
};

std::vector<SweptSite> swept_sites(std::span<const Point> points, const Ranges& ranges, double cosine, double sine) {
  std::vector<SweptSite> sites(points.size());
  for (int i = 0; i < std::ssize(points); ++i) {
    const double x = points[i].x / ranges.x, y = points[i].y / ranges.y;
    sites[i] = {cosine * x + sine * y, cosine * y - sine * x, i};
  }
  return sites;
}

/// Proportional to the work of factoring: the sum over the sites of the square of the number within range ahead.
double sweep_cost(const std::vector<SweptSite>& sites) {
  constexpr Index bins_in_range = 64;
  const auto [low, high] = std::ranges::minmax(sites, {}, &SweptSite::along);
  const double per_unit = std::min<double>(bins_in_range, 1e4 / (high.along - low.along));
  std::vector<double> counts(static_cast<Index>((high.along - low.along) * per_unit) + 1);
  for (const SweptSite& site : sites) ++counts[static_cast<Index>((site.along - low.along) * per_unit)];
  const auto window = static_cast<Index>(std::ceil(per_unit));
  double cost = 0, ahead = 0;
  for (Index bin = std::ssize(counts) - 1; bin >= 0; --bin) {
    ahead += counts[bin] - (bin + window < std::ssize(counts) ? counts[bin + window] : 0);
    cost += counts[bin] * ahead * ahead;
  }
  return cost;
}

std::vector<SweptSite> cheapest_sweep(std::span<const Point> points, const Ranges& ranges) {
  constexpr int directions = 8;
  std::vector<SweptSite> best;
  double least = HUGE_VAL;
  for (int k = 0; k < directions; ++k) {
    const double angle = std::numbers::pi * k / directions;
    // An exact right angle keeps the rows of a grid together.
    std::vector<SweptSite> sites =
        swept_sites(points, ranges, 2 * k == directions ? 0 : std::cos(angle), std::sin(angle));
    if (const double cost = sweep_cost(sites); cost < least) {
      least = cost;
      best = std::move(sites);
    }
  }
  std::ranges::sort(best, {}, [](const SweptSite& site) { return std::tie(site.along, site.across); });
  return best;
}

/// How many sites lie from `site` to the last that is within range of it along the sweep.
Index sites_ahead(std::span<const SweptSite> sites, Index site) {
  return std::ranges::upper_bound(sites, sites[site].along + 1, {}, &SweptSite::along) - sites.begin() - site;
}

/// Narrow tiles waste less at the envelope's edge; wide ones move less through memory, and need fewer launches.
Index tile_for(std::span<const SweptSite> sites, Device device) {
  const Index width = sites_ahead(sites, std::ssize(sites) / 2);
  if (device == Device::cuda) return 96;
  return width < 1200 ? 48 : width < 6000 ? 96 : 192;
}

Envelope envelope_of(std::span<const SweptSite> sites, Index tile) {
  constexpr Index multiple = kernels::correlation_column_multiple;
  Envelope envelope{tile};
  for (Index first = 0, end = 0; first < std::ssize(sites); first += tile) {
    const auto panel = sites.subspan(first, std::min(tile, std::ssize(sites) - first));
    const auto reaches = [&](const SweptSite& row) {
      return std::ranges::any_of(panel, [&](const SweptSite& column) {
        const double along = row.along - column.along, across = row.across - column.across;
        return along * along + across * across < 1;
      });
    };
    // The factor fills in as far down as any earlier panel reaches.
    end = std::max(end, first + tile);
    const Index last = first + std::ssize(panel) - 1;
    Index reach = last + sites_ahead(sites, last);
    while (reach > end && !reaches(sites[reach - 1])) --reach;
    end = std::max(end, (reach + multiple - 1) / multiple * multiple);
    envelope.ends.push_back(end);
  }
  return envelope;
}

}  // namespace

Index Envelope::greatest_height() const {
  Index greatest = 0;
  for (Index panel = 0; panel < panels(); ++panel) greatest = std::max(greatest, height(panel));
  return greatest;
}

Index Envelope::entries() const {
  Index rows = 0;
  for (Index panel = 0; panel < panels(); ++panel) rows += height(panel);
  return rows * tile;
}

void Envelope::include(const Envelope& other) {
  tile = other.tile;
  ends.resize(std::max(ends.size(), other.ends.size()));
  for (Index panel = 0; panel < other.panels(); ++panel) ends[panel] = std::max(ends[panel], other.ends[panel]);
}

Ordering order_points(std::span<const Point> points, const Ranges& ranges, Device device) {
  constexpr double furthest = 1e50;
  const auto is_sound = [&](const Point& point) {
    return std::abs(point.x / ranges.x) + std::abs(point.y / ranges.y) < furthest;
  };
  if (std::ssize(points) < 4) return {Status::too_few_points};
  if (!std::ranges::all_of(points, is_sound)) return {Status::not_finite};

  const std::vector<SweptSite> sites = cheapest_sweep(points, ranges);
  const auto coincide = [](const SweptSite& a, const SweptSite& b) {
    return a.along == b.along && a.across == b.across;
  };
  if (std::ranges::adjacent_find(sites, coincide) != sites.end()) return {Status::coincident_points};
  Ordering ordering{.points = std::vector<int>(sites.size()), .envelope = envelope_of(sites, tile_for(sites, device))};
  std::ranges::transform(sites, ordering.points.begin(), &SweptSite::place);
  return ordering;
}

Ordering order_standard_points(std::span<const Point> points, bool uncorrelated_beyond_range, Device device) {
  // Within a range this long, every pair is correlated.
  constexpr double endless = 1e60;
  const std::vector<SweptSite> sites =
      cheapest_sweep(points, uncorrelated_beyond_range ? Ranges{1, 1} : Ranges{endless, endless});
  Ordering ordering{.points = std::vector<int>(sites.size()), .envelope = envelope_of(sites, tile_for(sites, device))};
  std::ranges::transform(sites, ordering.points.begin(), &SweptSite::place);
  return ordering;
}

}  // namespace facewright
