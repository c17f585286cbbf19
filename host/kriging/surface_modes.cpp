#include "facewright/density.hpp"
#include "kernels/core/require.hpp"

namespace facewright {

void validate(const ModeCount& count) {
  if (count.all || (count.each_end >= 1 && count.each_end <= max_mode_count)) return;
  throw OptionError(
      fmt::format("the number of modes must be from 1 to {}, or all, not {}", max_mode_count, count.each_end));
}

void validate(const DensityOptions& options) {
  constexpr double widest_step = 20;
  require_above("the density, which is a step in mm,", options.step, 0, widest_step);
  validate(options.count);
}

Index most_points(const ModeCount& count) { return count.all ? max_spectrum_points : max_mode_points; }

SurfaceModes surface_modes(const Executor& executor, std::vector<Point> points, const Ranges& ranges,
                           const ModeCount& count) {
  validate(count);
  SurfaceModes surface{std::move(points)};
  surface.residuals = remove_quadratic_trend(surface.points);
  const DenseSet set{surface.points, surface.residuals.sill};
  if (surface.residuals.status != Status::ok) {
    surface.modes.status = surface.residuals.status;
  } else if (count.all) {
    surface.modes = whole_spectrum(executor, set, ranges);
  } else {
    surface.modes = std::move(bending_modes(executor, {&set, 1}, ranges, {count.each_end, count.each_end, true})[0]);
  }
  return surface;
}

}  // namespace facewright
