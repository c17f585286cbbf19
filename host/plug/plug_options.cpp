#include <algorithm>

#include "facewright/plug.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr double largest_shell = 200;

void require_within(std::string_view what, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw OptionError(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
}

void validate_section(const ShellSection& section, const ShellSection* below) {
  constexpr double least_rise = 0.5, same_place = 0.01;
  const std::string which = fmt::format("the shell section at z = {:.6g}", section.height);
  if (!is_finite(section.height)) throw OptionError(which + " has no height");
  if (below != nullptr) {
    require_within("the rise to " + which, section.height - below->height, least_rise, largest_shell);
  }
  require_between("the number of points in " + which, std::ssize(section.outline), 4, max_seal_points);
  for (Point from = section.outline.back(); const Point to : section.outline) {
    require_within("the distance from the z axis to " + which, std::hypot(to.x, to.y), 1, largest_shell);
    if (std::hypot(to.x - from.x, to.y - from.y) < same_place) throw OptionError(which + " repeats a point");
    from = to;
  }
}

}  // namespace

void validate(const PlugOptions& options) {
  if (options.shell_depth) require_above("the shell depth", *options.shell_depth, 0, largest_shell);
  require_within("the band width", options.band_width, 1, 15);
  require_within("the rod diameter", options.rod_diameter, 1, 20);
  require_within("the shrinkage, in percent,", options.shrinkage, 0, 25);
  require_between("the number of shell sections", std::ssize(options.sections), 0, 50);
  for (const ShellSection* below = nullptr; const ShellSection& section : options.sections) {
    validate_section(section, below);
    below = &section;
  }
}

}  // namespace facewright
