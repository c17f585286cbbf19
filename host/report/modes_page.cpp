#include "host/report/modes_page.hpp"

#include <algorithm>

#include "host/report/mode_figures.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

void add_rebuilt_surface(Page& page, std::span<const Point> points, const RebuiltSurface& rebuilt) {
  constexpr Index most_modes = 6;
  const SurfaceParts& parts = rebuilt.parts;
  const PointMaps maps(rebuilt.nodes, Viewpoint::map);
  const auto map_of = [&](const Html& title, std::span<const double> heights) {
    return panel(title, maps.draw(heights, ColourScale::spanning(heights), "Height (mm)", 200, points));
  };
  std::vector<Html> panels;
  std::vector<double> smooth = parts.trend, bending = parts.other_modes, whole(smooth.size());
  for (Index mode = parts.modes.rows - 1; mode >= 0; --mode) {
    std::ranges::transform(bending, parts.modes.row(mode), bending.begin(), std::plus());
    if (std::ssize(panels) < most_modes)
      panels.push_back(map_of(mode_title(rebuilt.numbers[mode], rebuilt.modes.values[mode]), parts.modes.row(mode)));
  }
  std::ranges::transform(smooth, parts.plane, smooth.begin(), std::plus());
  std::ranges::transform(smooth, bending, whole.begin(), std::plus());
  if (!panels.empty())
    page.figure(panels, html("What each mode adds to the surface, from the smoothest. {}",
                             rest_is_in("surfaces.csv", std::ssize(panels), parts.modes.rows)));
  page.figure({map_of("Trend and plane", smooth), map_of("All the modes", bending), map_of("Their sum", whole)},
              "The surface rebuilt from its parts. The sum is the kriged surface, and passes through every point.");
}

void add_egg_figure(Page& page, std::span<const Egg> eggs, Index first, const Html& caption) {
  constexpr int changes = 4;
  Plot plot("The eggs' spectra", {620, 220}, {.title = "Mode", .whole = true}, {"|λ| (mm⁻²)"});
  std::vector<LegendEntry> entries;
  for (int k = changes; k >= 0; --k) {
    const Egg& egg = eggs[k == 0 ? 0 : first + k - 1];
    const Pen pen = k == 0 ? Pen{Colour::ink, 2, 1, true} : Pen{series_colour(k - 1), 2};
    std::vector<Xy> line(egg.eigenvalues.size());
    for (int mode = 0; mode < std::ssize(line); ++mode) line[mode] = {mode + 1.0, -egg.eigenvalues[mode]};
    plot.line(line, pen);
    entries.insert(entries.begin(),
                   {html("{}: {}", egg.name, decimal(egg.eigenvalues[0] / eggs[0].eigenvalues[0], 3)), pen});
  }
  page.figure({plot.svg()}, caption, legend(entries));
}

}  // namespace

std::string modes_page(const SurfaceModes& surface, const VariogramModel& model, TrendOrder trend,
                       const RebuiltSurface& rebuilt, const RunFacts& run) {
  Page page = start_page("Bending modes", "A table of points", run);
  page.key_figures({{grouped(std::ssize(surface.points)), "points"},
                    {significant(model.sill, 4), html("sill of the {} model, with a nugget of {}", name(model.shape),
                                                      significant(model.nugget, 4))},
                    {html("{}, {} mm", significant(model.ranges.x, 5), significant(model.ranges.y, 5)),
                     model.angle == 0 ? Html("ranges along x and y")
                                      : html("ranges along and across {}°", decimal(model.angle, 1))}});
  add_surface_figures(page, surface, Viewpoint::map, name(trend));
  if (!rebuilt.nodes.empty()) add_rebuilt_surface(page, surface.points, rebuilt);
  add_closing_sections(page, run, {});
  return page.text();
}

std::string egg_page(std::span<const Egg> eggs, const RunFacts& run) {
  Page page = start_page("The egg study", "After Piccus et al. (1993), §3.4.3", run);
  page.paragraph(
      "Do the energy matrix's eigenvalues tell of form? The egg is a flat ellipse of 16 points, with a nose and a chin "
      "above it. Each legend gives an egg's largest eigenvalue as a share of the original's.");
  add_egg_figure(page, eggs, 1, "Stretched by 30% along x, along y, along both, and along z too.");
  add_egg_figure(page, eggs, 5,
                 "The nose or chin raised or lowered by 5 mm. Height acts through the sill alone, so it scales every "
                 "eigenvalue alike.");
  add_egg_figure(page, eggs, 9, "The nose or chin moved 5 mm along x.");
  add_closing_sections(page, run, {});
  return page.text();
}

}  // namespace facewright::report
