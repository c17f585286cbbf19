#include <fmt/core.h>

#include <algorithm>

#include "facewright/closest_points.hpp"
#include "facewright/error.hpp"
#include "facewright/plug.hpp"
#include "host/plug/face_side.hpp"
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
  for (const Point point : area.delineators) {
    if (std::ranges::count(area.delineators, point) > 1) throw InputError("two delineators coincide");
  }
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

/// As an STL file holds it.
double in_single_precision(double value) { return static_cast<float>(value); }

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
    rings.append_range(part);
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
