#include "host/plug/envelope.hpp"

#include <algorithm>

#include "facewright/plug.hpp"

namespace facewright::plug {
namespace {

/// The excess is for the gaps between the balls, the levels and the shell's rings.
constexpr double wall_ball = plug_wall + 0.45, wall_ball_spacing = 2;
/// The plug thins towards its edge, in a wedge of no less than this slope.
constexpr double band_ball = 3, least_wedge = 0.22;

}  // namespace

Envelope::Envelope(const Meridians& meridians, std::span<const Ring> cavity, std::span<const Ring> band,
                   double socket_radius) {
  const auto take_in = [&](std::span<const Ring> rings, double radius) {
    for (const Ring& ring : rings) {
      for (const Point point : ring) {
        floor_ = lesser(floor_, point.z), top_ = greater(top_, point.z + radius);
        const double aside = greater(reach_of(point) - socket_radius, 0.0);
        if (aside >= radius) continue;
        top_under_socket_ = greater(top_under_socket_, point.z + root(square(radius) - square(aside)));
      }
    }
  };
  take_in(cavity, wall_ball);
  take_in(band, band_ball);
  reaches_ = {meridians.count(), static_cast<Index>(top_ - floor_) + 1};
  std::ranges::fill(reaches_.values, 0);

  for (const Ring& ring : cavity) {
    for (int j = 0, last = 0; j < meridians.count(); ++j) {
      if (j > 0 && squared_norm(ring[meridians.wrap(j + 1)] - ring[last]) < square(wall_ball_spacing)) continue;
      add_ball(meridians, j, ring[j], wall_ball);
      last = j;
    }
  }
  for (const Ring& ring : band.first(band.size() - 1)) {
    for (int j = 0; j < meridians.count(); ++j) {
      add_ball(meridians, j, ring[j], lesser(least_wedge * norm(ring[j] - band.back()[j]), band_ball));
    }
  }
  for (int j = 0; j < meridians.count(); ++j) {
    for (int level = levels() - 1; level > 0; --level) {
      reaches_(j, level - 1) = greater(reaches_(j, level - 1), reaches_(j, level));
    }
  }
}

void Envelope::add_ball(const Meridians& meridians, int own_meridian, Point centre, double radius) {
  const int first_level = static_cast<int>(centre.z - floor_);
  const auto cut_with = [&](int j) {
    const double along = dot(centre, meridians.heading(j));
    const double cut = square(radius) - square(cross(centre, meridians.heading(j)).z);
    if (along <= 0 || cut <= 0) return false;
    for (int level = first_level; level < levels(); ++level) {
      const double chord = cut - square(greater(height(level) - centre.z, 0.0));
      if (chord <= 0) break;
      reaches_(j, level) = greater(reaches_(j, level), along + root(chord));
    }
    return true;
  };
  for (int j = own_meridian; cut_with(j);) j = meridians.wrap(j + 1);
  for (int j = meridians.wrap(own_meridian - 1); cut_with(j);) j = meridians.wrap(j - 1);
}

}  // namespace facewright::plug
