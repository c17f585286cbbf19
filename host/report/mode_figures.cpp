#include "host/report/mode_figures.hpp"

#include <algorithm>

#include "host/report/face_views.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

void add_spectrum_figure(Page& page, const SurfaceModes& surface) {
  const auto& [status, leading, global] = surface.modes;
  const Index modes = std::ssize(surface.points) - 3;
  const Html caption = html(
      "Magnitudes of the energy matrix's eigenvalues, which all have one sign. It has {} that are "
      "not zero. See also <code>eigenvalues.csv</code>.",
      grouped(modes));
  if (global.values.empty()) return page.figure({spectrum_plot(leading.values, 1, {760, 220})}, caption);
  const std::vector<double> last(global.values.rbegin(), global.values.rend());
  page.figure({panel("Leading modes", spectrum_plot(leading.values, 1, {340, 160})),
               panel("Global modes", spectrum_plot(last, modes - std::ssize(last) + 1, {340, 160}))},
              caption);
}

void add_vector_figures(Page& page, const SurfaceModes& surface, const PointMaps& maps) {
  constexpr Index most_maps = 6;
  const auto add = [&](const ModeSeries& series, Index first, Index step, std::string_view meaning) {
    std::vector<Html> panels;
    for (Index k = 0; k < std::min(series.vectors.rows, most_maps); ++k) {
      const std::span<const double> vector = series.vectors.row(k);
      panels.push_back(panel(mode_title(first + step * k, series.values[k]),
                             maps.draw(vector, ColourScale::about_zero(vector), "Unit eigenvector", 200)));
    }
    if (panels.empty()) return;
    page.figure(panels, html("{} {}", meaning, rest_is_in("modes.csv", std::ssize(panels), series.vectors.rows)));
  };
  add(surface.modes.global, std::ssize(surface.points) - 3, -1,
      "The global modes, from the smoothest. These carry the form.");
  add(surface.modes.leading, 1, 1,
      "The leading modes, which bend most tightly. They show how the points are spaced more than they show the form.");
}

}  // namespace

PointMaps::PointMaps(std::span<const Point> points, Viewpoint viewpoint, std::string_view unit)
    : viewpoint_(viewpoint), unit_(unit) {
  constexpr int cells = 160;
  std::vector<Xy> places = from_front(points);
  if (viewpoint == Viewpoint::map) {
    for (Xy& place : places) std::swap(place.x, place.y);
  }
  raster_ = raster_of_nearest(places, cells);
}

Html PointMaps::draw(std::span<const double> values, const ColourScale& scale, std::string title, double side,
                     std::span<const Point> dots) const {
  constexpr std::size_t most_dots = 1000;
  const Grid& grid = raster_.grid;
  Plot view = viewpoint_ == Viewpoint::front ? front_view(Extent{grid.y, grid.x}.padded(), side)
                                             : Plot(title, {side, side, true}, {"x" + unit_}, {"y" + unit_});
  view.heat_map(raster_, values, scale);
  std::vector<Xy> marks(dots.size() <= most_dots ? dots.size() : 0);
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = {dots[i].x, dots[i].y};
  if (!marks.empty()) view.dots(marks, {Colour::ink, 2.5});
  return html("{}{}", view.svg(), colour_bar(scale, std::move(title)));
}

Html spectrum_plot(std::span<const double> eigenvalues, Index first_mode, Frame frame) {
  constexpr std::size_t most_dots = 300;
  std::vector<Xy> points;
  for (Index mode = first_mode; const double value : eigenvalues) points.push_back({1.0 * mode++, std::abs(value)});
  Plot plot("The spectrum", frame, {.title = "Mode", .whole = true}, {.title = "|λ| (mm⁻²)", .logarithmic = true});
  plot.line(points, {Colour::blue});
  if (points.size() <= most_dots) plot.dots(points, {Colour::blue, 5});
  return plot.svg();
}

Html mode_title(Index mode, double eigenvalue) {
  return html("Mode {} <small>λ = {}</small>", grouped(mode), significant(eigenvalue, 3));
}

void add_surface_figures(Page& page, const SurfaceModes& surface, Viewpoint viewpoint, std::string_view trend) {
  constexpr double side = 280;
  const PointMaps maps(surface.points, viewpoint);
  const std::vector<double>& residuals = surface.residuals.values;
  std::vector<double> heights(surface.points.size());
  std::ranges::transform(surface.points, heights.begin(), &Point::z);
  page.figure({panel("The surface", maps.draw(heights, ColourScale::spanning(heights), "z (mm)", side)),
               panel(trend == "none" ? Html("With no trend removed") : html("Less its {} trend", trend),
                     maps.draw(residuals, ColourScale::about_zero(residuals), "Residual (mm)", side))},
              html("The surface at its {}, each shown as a patch. The residuals' variance is {} mm².",
                   counted(std::ssize(heights), "point"), significant(surface.residuals.sill, 4)));
  add_spectrum_figure(page, surface);
  add_vector_figures(page, surface, maps);
}

}  // namespace facewright::report
