#include "host/cli/plug_results.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace facewright::cli {
namespace {

std::string describe_scale(double scale) {
  return fmt::format("{:.4f} ({})", scale, scale == 1 ? "true size" : "enlarged for shrinkage");
}

}  // namespace

std::string show(const PlugOutcome& outcome) {
  const PlugFigures& figures = outcome.plug.figures;
  const std::string band = figures.scanned_percent > 0 ? fmt::format("{:.0f}% on the scan", figures.scanned_percent)
                                                       : "on a smooth surface through the traced points";
  return fmt::format(
      "face         {:?}\n"
      "scale        {}\n"
      "volume       {:.0f} cm3\n"
      "shell depth  {:.1f} mm\n"
      "band         {}\n"
      "seal line    within {:.2f} mm\n"
      "clearance    {:.1f} mm at least\n"
      "wall         {:.1f} mm at least\n"
      "The plug is in {}, and its curves are in {}\n",
      outcome.face, describe_scale(figures.scale), figures.volume / 1000, figures.shell_depth, band, figures.seal_error,
      figures.least_clearance, figures.least_wall, outcome.stl.string(), outcome.dxf.string());
}

std::string show(std::span<const SizePlug> plugs) {
  const auto is_made = [](const SizePlug& plug) { return plug.figures.has_value(); };
  const auto made = std::ranges::count_if(plugs, is_made);
  if (made == 0) return {};
  return fmt::format("{} {}, at a scale of {}.\n", made, made == 1 ? "plug" : "plugs",
                     describe_scale(std::ranges::find_if(plugs, is_made)->figures->scale));
}

}  // namespace facewright::cli
