#include "host/report/inspection_page.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "host/geometry/shapes.hpp"
#include "host/kriging/kriged_face.hpp"
#include "host/report/face_views.hpp"
#include "host/report/mode_figures.hpp"
#include "host/report/relief.hpp"
#include "host/report/variogram_figure.hpp"
#include "host/report/wording.hpp"
#include "kernels/math/point.hpp"

namespace facewright::report {
namespace {

constexpr Pen earlier_step{Colour::silver, 3}, this_step{Colour::blue, 1.5}, delineator_pen{Colour::vermilion, 6};
constexpr double step_height = 250;

Extent extent_of(const Inspection& face) {
  Extent extent;
  extent.include(all_points(face.oriented));
  return extent.padded();
}

/// The digitiser's frame can lie any way round, so this looks along whichever of its axes shows the most.
Html tracing_plot(std::span<const Point> traced, const SealArea& smoothed) {
  using namespace kernels;
  Point normal{};
  for (Point from = smoothed.seal.back(); const Point to : smoothed.seal)
    normal = normal + cross(std::exchange(from, to), to);
  constexpr std::array axes = {&Point::x, &Point::y, &Point::z};
  const auto along =
      std::ranges::max_element(axes, {}, [&](auto axis) { return std::abs(normal.*axis); }) - axes.begin();
  const auto across = (along + 1) % 3, up = (along + 2) % 3;
  const auto seen = [&](std::span<const Point> points) {
    std::vector<Xy> flat(points.size());
    std::ranges::transform(points, flat.begin(), [&](Point point) { return Xy{point.*axes[across], point.*axes[up]}; });
    return flat;
  };
  const auto title = [](Index axis) { return fmt::format("Digitiser's {} (mm)", "xyz"[axis]); };
  Plot plot("The trace and the smoothed line", {300, step_height, true}, {title(across)}, {title(up)});
  plot.dots(seen(traced), {Colour::grey, 4});
  plot.loop(seen(smoothed.seal), this_step);
  plot.dots(seen(smoothed.delineators), delineator_pen);
  plot.label(seen(traced).front(), "start", Side::upper_right);
  return plot.svg();
}

Html oriented_plots(const Inspection& face) {
  Plot front = front_view(extent_of(face), step_height), side = side_view(extent_of(face), step_height);
  front.loop(from_front(face.oriented.seal), this_step);
  front.dots(from_front(face.oriented.delineators), delineator_pen);
  for (int number = 1; const Xy point : from_front(face.oriented.delineators))
    front.label(point, std::to_string(number++), Side::above);
  side.loop(from_side(face.oriented.seal), this_step);
  side.dots(from_side(face.oriented.delineators), delineator_pen);
  return abreast(front.svg(), side.svg());
}

Html sparsed_plot(const Inspection& face) {
  Plot plot = front_view(extent_of(face), step_height);
  plot.loop(from_front(face.oriented.seal), earlier_step);
  plot.dots(from_front(face.sparsed.seal), {Colour::blue, 6});
  plot.dots(from_front(face.sparsed.delineators), delineator_pen);
  return plot.svg();
}

Html residual_plot(const Inspection& face) {
  const Index seal_points = std::ssize(face.oriented.seal);
  std::vector<Xy> line, delineators;
  for (Index i = 0; i < std::ssize(face.residuals); ++i)
    (i < seal_points ? line : delineators).push_back({i + 1.0, face.residuals[i]});
  Plot plot("Residuals from the trend", {400, step_height}, {"Point, clockwise from the bridge; then the delineators"},
            {"Residual (mm)"});
  plot.rule_at_y(0);
  plot.line(line, this_step);
  plot.dots(delineators, delineator_pen);
  return plot.svg();
}

void add_preparation(Page& page, const InspectionReport& report) {
  const Inspection& face = report.face;
  const std::string repairs = describe(face.repairs);
  page.section("Preparation");
  page.figure({panel("1. Cleaned and smoothed", tracing_plot(report.traced, face.smoothed)),
               panel("2. Oriented: from the front and from the right", oriented_plots(face)),
               panel("3. Sparsed", sparsed_plot(face)), panel("4. Less the quadratic trend", residual_plot(face))},
              html("The line had {} as traced, {} when smoothed and {} when sparsed. {} The steps are in "
                   "<code>smoothed.csv</code>, <code>oriented.csv</code>, <code>sparsed.csv</code> and "
                   "<code>residuals.csv</code>.",
                   counted(std::ssize(report.traced), "point"), grouped(std::ssize(face.smoothed.seal)),
                   face.sparsed.seal.size(), repairs.empty() ? "It needed no repair." : "Repairs: " + repairs + "."),
              legend({{"As traced", {Colour::grey, 5}, LegendEntry::Kind::dot},
                      {"Seal line", this_step},
                      {"Delineators", delineator_pen, LegendEntry::Kind::dot}}));
}

/// The kriged face within its seal line.
class KrigedMaps {
 public:
  explicit KrigedMaps(const Inspection& face)
      : face_(face), raster_(raster_within(from_front(face.oriented.seal), 140)) {
    std::vector<Point> places;
    for (int cell = 0; cell < raster_.grid.size(); ++cell) {
      const Xy centre = raster_.grid.centre(cell);
      if (raster_.sources[cell] != Raster::blank) places.push_back({centre.y, centre.x, 0});
    }
    parts_ = krige_face(face, places);
  }

  const KrigedParts& parts() const { return parts_; }

  Html draw(std::span<const double> heights, const ColourScale& scale) const {
    Plot view = front_view(extent_of(face_), 205);
    view.heat_map(raster_, heights, scale);
    view.loop(from_front(face_.oriented.seal), {Colour::grey, 1.5});
    view.dots(from_front(all_points(face_.sparsed)), {Colour::ink, 3});
    return html("{}{}", view.svg(), colour_bar(scale, "z (mm)"));
  }

 private:
  const Inspection& face_;
  Raster raster_;
  KrigedParts parts_;
};

void add_modes(Page& page, const InspectionReport& report, const KrigedMaps& maps) {
  constexpr Index each_end = 3;
  const std::vector<double>& eigenvalues = report.face.eigenvalues;
  const Index count = std::ssize(eigenvalues);
  page.section("Bending modes");
  page.figure({spectrum_plot(eigenvalues, 1, {760, 180})},
              html("The spectrum of the sparsed points' energy matrix: the magnitudes of the {} that are not zero. All "
                   "are negative. See also <code>{}eigenvalues.csv</code>.",
                   counted(count, "eigenvalue"), report.surface ? "sparsed-" : ""));
  std::vector<Html> panels;
  for (Index mode = 0; mode < count; ++mode) {
    if (mode >= each_end && mode < count - each_end) continue;
    const std::span<const double> heights = maps.parts().modes.row(mode);
    panels.push_back(
        panel(mode_title(mode + 1, eigenvalues[mode]), maps.draw(heights, ColourScale::about_zero(heights))));
  }
  page.figure(panels,
              "What the modes at each end of the spectrum add to this face's depth, each on its own scale. The first "
              "bend tightly, between points that lie close together; the last bend the whole face. Dots are the "
              "sparsed points.");
}

Html midline_plot(const Inspection& face) {
  constexpr int steps = 200;
  Extent extent;
  extent.include(face.oriented.seal);
  std::vector<Point> places;
  for (int step = 0; step <= steps; ++step) places.push_back({extent.x.low + extent.x.length() * step / steps, 0, 0});
  const KrigedParts parts = krige_face(face, places);
  const auto profile = [&](std::span<const double> heights) {
    for (std::size_t i = 0; i < places.size(); ++i) places[i].z = heights[i];
    return from_side(places);
  };
  Plot plot("The profile", {200, 230, true}, {"z (mm)", extent_of(face).z}, {"x (mm)"});
  plot.line(profile(parts.trend), {Colour::grey, 1.5, 1, true});
  plot.line(profile(parts.sum()), {Colour::blue, 2});
  return html("{}{}", plot.svg(), legend({{"Kriged", {Colour::blue, 2}}, {"Trend", {Colour::grey, 1.5, 1, true}}}));
}

void add_rebuilt_surface(Page& page, const Inspection& face, const KrigedMaps& maps) {
  const KrigedParts& parts = maps.parts();
  const std::vector<double> kriged = parts.sum(), modes = parts.all_modes();
  const ColourScale depth = ColourScale::spanning(kriged), change = ColourScale::about_zero(modes);
  page.section("The rebuilt surface");
  page.figure({panel("Quadratic trend", maps.draw(parts.trend, depth)),
               panel("+ regression plane", maps.draw(parts.plane, change)),
               panel(html("+ all {}", counted(parts.modes.rows, "mode")), maps.draw(modes, change)),
               panel("= the kriged face", maps.draw(kriged, depth)), panel("Its section at y = 0", midline_plot(face)),
               panel("Turned to its left", relief_plot(face, 270))},
              "The trend, the plane and the modes sum to a surface that passes through every sparsed point. Away from "
              "the points it falls back to the trend, so it is a smooth stand-in for the skin and not a scan of it.");
}

}  // namespace

std::string inspection_page(const InspectionReport& report) {
  const Inspection& face = report.face;
  const auto& [length, width, sill, range_x, range_y] = face.measures;
  Page page = start_page(html("Face {}", shortened(face.face)), "One face through every step", report.run);
  page.key_figures({{html("{} × {} mm", decimal(length, 1), decimal(width, 1)), "length and width of the seal area"},
                    {decimal(sill, 2) + " mm²", "sill: the variance about the trend"},
                    {html("{}, {} mm", decimal(range_x, 1), decimal(range_y, 1)), "ranges fitted along x and y"}});
  add_preparation(page, report);
  page.section("Variograms");
  const bool is_fitted = face.ranges.x == range_x && face.ranges.y == range_y;
  add_variogram_figure(page, face.variograms, sill, face.ranges,
                       html("The bins are in <code>variogram.csv</code>, and the ranges were {}.",
                            is_fitted ? "fitted to them" : "given, not fitted"));
  const KrigedMaps maps(face);
  add_modes(page, report, maps);
  add_rebuilt_surface(page, face, maps);
  if (report.surface) {
    page.section("At scan density");
    add_surface_figures(page, *report.surface, Viewpoint::front);
  }
  add_closing_sections(page, report.run, report.rejected);
  return page.text();
}

}  // namespace facewright::report
