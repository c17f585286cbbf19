#include "host/plug/face_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "facewright/plug.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/math/orientation.hpp"

namespace facewright::plug {
namespace {

constexpr int upper_lip = 7, below_lip = 11;

double distance_from_centre(Point point) { return norm(point); }

/// Points of a closed line, and those others that stand far enough apart to say how the skin slopes.
std::vector<Point> line_and_points(const Ring& line, std::span<const Point> others) {
  constexpr int line_points = 40;
  constexpr double least_distance = 2.5, least_sites_apart = 1;
  std::vector<Point> points = resampled(line, line_points);
  for (const Point point : others) {
    const auto hides_it = [&](Point p) { return norm(Skin::site_of(p) - Skin::site_of(point)) < least_sites_apart; };
    if (distance_to_loop(point, line) > least_distance && std::ranges::none_of(points, hides_it))
      points.push_back(point);
  }
  return points;
}

/// A surface that also climbed the nose would swing down into the cheeks beside it.
std::vector<Point> points_under_band(const Ring& seal, std::vector<Point> delineators) {
  delineators.erase(delineators.begin() + upper_lip);
  delineators.erase(delineators.begin() + delineator::nose_tip);
  // The line crosses the bridge at its deepest, so the slope of the nose does not run on into the brow.
  constexpr Point towards_brow = {8, 0, -2.5};
  delineators.push_back(std::ranges::max(seal, {}, &Point::x) + towards_brow);
  return line_and_points(seal, delineators);
}

/// No delineator lies on the lips or the wings of the nose, so they are taken to be full, and its ridge straight.
std::vector<Point> points_under_cavity(const Ring& rim, std::span<const Point> delineators) {
  constexpr double fullness = 0.3, wing_aside = 0.85, wing_out = 0.58;
  std::vector<Point> points(delineators.begin(), delineators.end());
  const Point above = delineators[upper_lip], below = delineators[below_lip];
  points.push_back(between(above, below, 0.55) + Point{0, 0, fullness * norm(above - below)});
  const Point tip = delineators[delineator::nose_tip];
  points.push_back(between(delineators[delineator::ridge], tip, 0.5));
  for (const Point side : {delineators[delineator::right(1)], delineators[delineator::left(1)]}) {
    points.push_back({(side.x + tip.x) / 2, std::lerp(tip.y, side.y, wing_aside), std::lerp(side.z, tip.z, wing_out)});
  }
  return line_and_points(rim, points);
}

double percent_scanned(const Skin& scan, const Band& band) {
  double scanned = 0, all = 0;
  for (const Ring& ring : band.rings) {
    for (const Point point : ring) {
      const Point site = Skin::site_of(point);
      ++all, scanned += is_finite(scan.radius(site)) && !scan.is_bridged(site) ? 1 : 0;
    }
  }
  return 100 * scanned / all;
}

Skin scan_within_reach(const Meridians& meridians, const Mesh& skin, std::span<const Point> points, double band_width) {
  // Further off lie the neck and the collar.
  constexpr double leeway = 1.25;
  const double reach = leeway * norm(std::ranges::max(points, {}, distance_from_centre)) + band_width;
  return {skin, {meridians.centre(), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, reach};
}

/// Real skin strays from the guess even beside the rim, so the wall rises almost upright.
CavityShape roomy_for_a_guess(CavityShape shape) {
  constexpr double more_at_margin = 2.5, more_further_in = 3.5, widest_shoulder = 2;
  return {shape.clearance + more_at_margin, shape.deep_clearance + more_further_in,
          lesser(shape.shoulder, widest_shoulder)};
}

/// With no scan, `skin` holds only under the band, and the features within it are guessed.
FaceSide clear_features(const Executor& executor, const Meridians& meridians, const Relief& skin, bool is_scan,
                        std::span<const Point> delineators, double band_width) {
  constexpr double for_skin_between_nodes = 0.1, guess_margin = 6;
  // Where the nose is steep, the cavity's wall steepens too, and then its rim steps back.
  struct Attempt {
    double clearance, shoulder, ease;
  };
  double reached = 0;
  for (const auto [clearance, shoulder, ease] :
       {Attempt{3.1, 5, 0}, {3.5, 3, 0}, {3.5, 3, 2.5}, {4.5, 1.5, 5}, {7, 0.5, 5}}) {
    Band band = lay_band(meridians, skin, delineators, ease, band_width);
    const Ring& rim = band.inner();
    const CavityShape shape{clearance, clearance, shoulder};
    Cavity cavity =
        is_scan ? hollow_cavity(executor, meridians, skin, rim, shape)
                : hollow_cavity(executor, meridians,
                                relief_through(points_under_cavity(rim, delineators), sites_around(rim, guess_margin)),
                                rim, roomy_for_a_guess(shape));
    reached = cavity.least_clearance;
    if (reached >= plug_clearance + for_skin_between_nodes) return {std::move(band), std::move(cavity), 0};
  }
  throw InputError(
      fmt::format("the skin rises so steeply from the inner curve that the cavity clears it by {:.1f} mm", reached));
}

}  // namespace

FaceSide shape_face_side(const Executor& executor, const Meridians& meridians, std::vector<Point> delineators,
                         const Mesh& skin, double band_width) {
  constexpr double most_sites_per_radian = 110;
  for (Point& point : delineators) point = point - meridians.centre();
  const double nearest = norm(std::ranges::min(meridians.seal(), {}, distance_from_centre));
  const Box sites = sites_around(meridians.seal(), 4 + most_sites_per_radian * band_width / nearest);
  if (skin.triangles.empty()) {
    const Relief smooth = relief_through(points_under_band(meridians.seal(), delineators), sites);
    return clear_features(executor, meridians, smooth, false, delineators, band_width);
  }

  const std::vector<Point> points = line_and_points(meridians.seal(), delineators);
  const Skin scan = scan_within_reach(meridians, skin, points, band_width);
  const Relief scanned = relief_of_scan(scan, relief_through(points, sites), sites);
  FaceSide side = clear_features(executor, meridians, scanned, true, delineators, band_width);
  side.scanned_percent = percent_scanned(scan, side.band);
  if (side.scanned_percent < 50) throw InputError("the skin covers less than half of the band");
  return side;
}

}  // namespace facewright::plug
