#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "facewright/closest_points.hpp"
#include "facewright/error.hpp"
#include "facewright/plug.hpp"
#include "host/geometry/shapes.hpp"
#include "host/plug/band.hpp"
#include "host/plug/cavity.hpp"
#include "host/plug/shell.hpp"
#include "host/plug/solid.hpp"
#include "kernels/math/orientation.hpp"

namespace facewright {
namespace plug {
namespace {

void require_prepared(const SealArea& area) {
  if (std::ssize(area.delineators) != standard_delineators) {
    throw InputError(fmt::format("it takes the {} standard delineators to place the nose, lips and chin, not {}",
                                 standard_delineators, area.delineators.size()));
  }
  if (std::ssize(area.seal) < min_seal_points || std::ssize(area.seal) > max_seal_points) {
    throw InputError(fmt::format("the seal line must have from {} to {} points", min_seal_points, max_seal_points));
  }
  const auto is_near = [](Point p) { return norm(p) < greatest_seal_diameter; };
  const Box box = bounding_box(area.seal);
  if (!std::ranges::all_of(area.seal, is_near) || !std::ranges::all_of(area.delineators, is_near) ||
      norm(box.high - box.low) < least_seal_diameter ||
      area.delineators[delineator::nose_tip].z < between(box.low, box.high, 0.5).z) {
    throw InputError("the seal area is not a prepared face in mm, with its nose towards z");
  }
}

/// Points of the seal line, and the delineators that are far enough from it to say how the skin slopes.
std::vector<Point> skin_points(const Meridians& meridians, std::span<const Point> delineators) {
  constexpr int line_points = 40;
  constexpr double least_distance = 2.5;
  std::vector<Point> points = resampled(meridians.seal(), line_points);
  std::ranges::copy_if(delineators, std::back_inserter(points),
                       [&](Point p) { return distance_to_loop(p, meridians.seal()) > least_distance; });
  return points;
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

struct FaceSide {
  Band band;
  Cavity cavity;
  double scanned_percent;
};

FaceSide shape_face_side(const Executor& executor, const Meridians& meridians, std::vector<Point> delineators,
                         const Mesh& skin, double band_width) {
  // Lips and nostrils stand out between the delineators.
  constexpr double unseen_features = 2;
  for (Point& point : delineators) point = point - meridians.centre();
  const Series inner = inner_sites(meridians, delineators);
  const double depth = -meridians.centre().z;
  const Box sites = sites_around(meridians.seal(), 4 + 90 * band_width / depth);
  const std::vector<Point> points = skin_points(meridians, delineators);
  const Relief smooth = relief_through(points, sites);
  if (skin.triangles.empty()) {
    Band band = lay_band(meridians, smooth, inner, band_width);
    Cavity cavity = hollow_cavity(executor, meridians, smooth, band.inner(), unseen_features);
    return {std::move(band), std::move(cavity), 0};
  }
  const double reach = 1.25 * norm(std::ranges::max(points, {}, [](Point p) { return norm(p); })) + band_width;
  const Skin scan(skin, {meridians.centre(), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, reach);
  const Relief scanned = relief_of_scan(scan, smooth, sites);
  Band band = lay_band(meridians, scanned, inner, band_width);
  const double percent = percent_scanned(scan, band);
  if (percent < 50) throw InputError("the skin covers less than half of the band");
  Cavity cavity = hollow_cavity(executor, meridians, scanned, band.inner(), 0);
  return {std::move(band), std::move(cavity), percent};
}

/// From the valve face down to the middle of its floor.
std::vector<Ring> socket_rings(const Meridians& meridians, Socket socket, double top) {
  std::vector<Ring> rings(3);
  for (int j = 0; j < meridians.count(); ++j) {
    rings[0].push_back(meridians.at(j, socket.radius, top));
    rings[1].push_back(meridians.at(j, socket.radius, top - socket.depth));
    rings[2].push_back({0, 0, top - socket.depth});
  }
  return rings;
}

double measure_wall(const Executor& executor, std::span<const Ring> cavity, std::span<const Ring> outside) {
  constexpr double spacing = 1.5, reach = 1.5 * plug_wall;
  std::vector<Point> samples = {cavity[0][0]};
  for (const Ring& ring : cavity) {
    for (const Point point : ring) {
      if (squared_norm(point - samples.back()) > square(spacing)) samples.push_back(point);
    }
  }
  const Bvh bvh(executor, stitch(outside));
  const auto least_within = [&](double within) {
    return std::ranges::min(bvh.closest_points(samples, within), {}, &SurfacePoint::distance).distance;
  };
  const double near = least_within(reach);
  return is_finite(near) ? near : least_within(Bvh::unlimited);
}

void require_sound(const PlugFigures& figures, bool is_solid) {
  if (!is_solid) throw InputError("the skin folds so sharply that the shell would cut through the face side");
  if (!(figures.seal_error <= plug_seal_tolerance)) {
    throw InputError(fmt::format("the seal line is too jagged to follow within {} mm", plug_seal_tolerance));
  }
  if (!(figures.least_wall >= plug_wall * figures.scale)) {
    throw InputError(fmt::format("the shell would pass only {:.1f} mm outside the cavity", figures.least_wall));
  }
}

/// As an STL file holds it. Without `volatile`, GCC 12's vectoriser drops the pair of conversions.
double in_single_precision(double value) {
  const volatile auto single = static_cast<float>(value);
  return single;
}

}  // namespace
}  // namespace plug

Plug make_plug(const Executor& executor, const SealArea& area, const Mesh& skin, const PlugOptions& options) {
  using namespace plug;
  validate(options);
  validate(skin);
  require_prepared(area);
  const double scale = 100 / (100 - options.shrinkage);
  const Socket socket{options.rod_diameter / 2 / scale, plug_socket_depth / scale};

  const Meridians meridians(area);
  const auto [band, cavity, scanned] = shape_face_side(executor, meridians, area.delineators, skin, options.band_width);
  const Envelope envelope(meridians, cavity.rings, band.rings, socket.radius);
  const Shell shell = raise_shell(meridians, band.outer(), envelope, socket, options);

  std::vector<Ring> rings(cavity.rings.begin(), cavity.rings.end() - 1);
  const std::size_t inner = rings.size(), outer = inner + band.rings.size() - 1;
  for (const auto& part : {band.rings, shell.rings, socket_rings(meridians, socket, shell.top())}) {
    rings.insert(rings.end(), part.begin(), part.end());
  }
  for (Ring& ring : rings) {
    for (Point& point : ring) {
      const auto [x, y, z] = scale * (point + meridians.centre());
      point = {in_single_precision(x), in_single_precision(y), in_single_precision(z)};
    }
  }

  const std::span<const Ring> all = rings;
  Plug made{stitch(all), all[inner], all[inner + band.seal_ring], all[outer]};
  made.figures = {.scale = scale,
                  .volume = enclosed_volume(made.mesh),
                  .shell_depth = all[outer + shell.rings.size()][0].z,
                  .least_clearance = scale * cavity.least_clearance,
                  .least_wall = measure_wall(executor, all.first(inner + 1), all.subspan(outer)),
                  .flare = scale * shell.flare,
                  .scanned_percent = scanned};
  for (const Point point : area.seal) {
    made.figures.seal_error = greater(made.figures.seal_error, distance_to_loop(scale * point, made.seal));
  }
  require_sound(made.figures, bound_a_solid(all.first(outer + 1), all.subspan(outer, shell.rings.size() + 1),
                                            scale * meridians.centre()));
  return made;
}

}  // namespace facewright
