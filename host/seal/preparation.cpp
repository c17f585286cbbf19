#include "facewright/preparation.hpp"

#include <fmt/ranges.h>

#include <vector>

#include "kernels/core/require.hpp"

namespace facewright {

void validate(const PreparationOptions& options) {
  require_between("the number of sparsed points", options.points, min_sparsed_points, max_sparsed_points);
}

std::string describe(const Repairs& repairs) {
  std::vector<std::string> parts;
  const auto add = [&](int count, std::string_view noun, std::string_view fate) {
    if (count > 0) parts.push_back(fmt::format("{} {}{} {}", count, noun, count == 1 ? "" : "s", fate));
  };
  add(repairs.repeats, "repeated point", "dropped");
  add(repairs.overshoot, "point", "cut past the start");
  add(repairs.slips, "stylus slip", "removed");
  if (repairs.coarse) parts.emplace_back("coarse trace filled in by a spline");
  if (repairs.sides_swapped) parts.emplace_back("right and left swapped");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string_view name(Orientation orientation) { return orientation == Orientation::midline ? "midline" : "pca"; }
std::string_view name(Sparsing sparsing) { return sparsing == Sparsing::even ? "even" : "deviation"; }

}  // namespace facewright
