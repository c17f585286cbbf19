#include "host/report/kriging_page.hpp"

#include <algorithm>
#include <numbers>

#include "host/report/mode_figures.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

constexpr Pen lag_pen{Colour::blue, 6}, curve_pen{Colour::vermilion, 2};

Xy polar(double length, double degrees) {
  return {length * std::cos(degrees * std::numbers::pi / 180), length * std::sin(degrees * std::numbers::pi / 180)};
}

/// The model is drawn along each of the directions.
Html lag_plot(const ExperimentalVariogram& variogram, const VariogramModel& model,
              std::initializer_list<double> directions) {
  constexpr int steps = 60;
  Plot plot("Semivariance against distance", {220, 180}, {"Distance", {0, variogram.cutoff}}, {"Semivariance", {0, 0}});
  std::vector<Xy> lags(variogram.lags.size()), curve(steps + 1);
  std::ranges::transform(variogram.lags, lags.begin(),
                         [](const Lag& lag) { return Xy{lag.distance, lag.semivariance}; });
  for (const double direction : directions) {
    for (int step = 0; step <= steps; ++step) {
      const double distance = variogram.cutoff * (step + 1e-9) / (steps + 1e-9);
      const Xy offset = polar(distance, direction);
      curve[step] = {distance, semivariance(model, offset.x, offset.y)};
    }
    if (model.shape != VariogramShape::thin_plate) plot.line(curve, curve_pen);
  }
  plot.dots(lags, lag_pen);
  return plot.svg();
}

Html range_rose(const SpatialStructure& structure) {
  const VariogramModel& model = structure.model;
  std::vector<Xy> tips, ellipse;
  for (const double half_turn : {0, 180}) {
    for (std::size_t k = 0; k < structure.rose.size(); ++k) {
      if (structure.rose_ranges[k] > 0)
        tips.push_back(polar(structure.rose_ranges[k], structure.rose[k].window.direction + half_turn));
    }
  }
  for (int degrees = 0; degrees < 360; degrees += 5) {
    const Xy unit = polar(1, degrees), along = polar(model.ranges.x * unit.x, model.angle),
             across = polar(model.ranges.y * unit.y, model.angle + 90);
    ellipse.push_back({along.x + across.x, along.y + across.y});
  }
  Plot plot("The range by direction", {220, 180, true}, {"Range along x"}, {"Range along y"});
  plot.area(tips, Colour::blue, 0.12);
  plot.loop(ellipse, curve_pen);
  plot.dots(tips, lag_pen);
  return plot.svg();
}

void add_lag_figure(Page& page, const SpatialStructure& structure) {
  const VariogramModel& model = structure.model;
  std::vector panels = {
      panel("All directions", lag_plot(structure.all_directions, model, {model.angle, model.angle + 90}))};
  for (const ExperimentalVariogram& variogram : structure.windows) {
    const auto [direction, width] = variogram.window;
    panels.push_back(panel(html("{}° ± {}°", significant(direction, 4), significant(width / 2, 4)),
                           lag_plot(variogram, model, {direction})));
  }
  if (levels_off(model.shape)) panels.push_back(panel("Rose: the range by direction", range_rose(structure)));
  page.figure(
      panels,
      html("How much values differ with distance, once any trend is removed. Directions run from x towards y. See "
           "<code>variogram.csv</code>."),
      legend({{"Measured", lag_pen, LegendEntry::Kind::dot}, {html("The {} model", name(model.shape)), curve_pen}}));
}

void add_kriged_maps(Page& page, std::span<const Point> points, const KrigedMap& map, const std::string& value) {
  const PointMaps maps(map.nodes, Viewpoint::map, "");
  const std::vector<double>& estimates = map.values.estimates;
  std::vector<double> deviations = map.values.variances;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  page.figure({panel("Estimate", maps.draw(estimates, ColourScale::spanning(estimates), value, 300, points)),
               panel("Standard error", maps.draw(deviations, ColourScale::spanning(deviations), value, 300, points))},
              html("The kriged surface over the points' box. Up to 1,000 points are shown as dots. See "
                   "<code>predictions.csv</code>."));
}

void add_left_out_figure(Page& page, const KrigeOutcome& outcome) {
  constexpr std::size_t most_dots = 1500;
  std::vector<Xy> dots;
  Interval values;
  for (std::size_t i = 0; i < outcome.points.size(); i += 1 + outcome.points.size() / most_dots) {
    dots.push_back({outcome.left_out.estimates[i], outcome.points[i].z});
    values.include(outcome.points[i].z);
  }
  Plot plot("Values against their estimates", {300, 240}, {"Estimate from the other points"}, {"Value"});
  plot.dots(dots, {Colour::blue, 4.5, 0.6});
  plot.line({{values.low, values.low}, {values.high, values.high}}, Plot::rule_pen);
  page.figure({plot.svg()},
              html("Each point left out in turn. The errors are {} times what the variances imply; near 1 is right. {}",
                   decimal(outcome.errors.standardised_rms, 2),
                   rest_is_in("validation.csv", std::ssize(dots), std::ssize(outcome.points))));
}

}  // namespace

std::string kriging_page(const KrigeOutcome& outcome, const KrigeSettings& settings, const KrigedMap& map,
                         const RunFacts& run) {
  const VariogramModel& model = outcome.structure.model;
  const std::string value = (settings.logarithm ? "ln " : "") + shortened(settings.columns.value);
  const int neighbours = outcome.options.neighbours.value_or(every_point);
  Page page = start_page(html("Kriging of {}", value),
                         html("{} kriging from {}", outcome.options.drift == Drift::linear ? "Universal" : "Ordinary",
                              neighbours == every_point ? "every point" : counted(neighbours, "neighbour")),
                         run);
  const bool is_round = model.ranges.x == model.ranges.y;
  page.key_figures({{grouped(std::ssize(outcome.points)), "points"},
                    {significant(model.nugget, 4), "nugget"},
                    {significant(model.sill, 4), html("partial sill, {} and {}", name(model.shape),
                                                      needs_fit(settings.model) ? "fitted" : "given")},
                    {significant(model.ranges.x, 4) + (is_round ? "" : ", " + significant(model.ranges.y, 4)),
                     is_round ? Html("range") : html("ranges along and across {}°", decimal(model.angle, 1))},
                    {significant(outcome.errors.rms, 3), "RMS error, leaving one out"}});
  if (map.values.estimates.size() > 1) add_kriged_maps(page, outcome.points, map, value);
  if (!outcome.structure.all_directions.lags.empty()) add_lag_figure(page, outcome.structure);
  add_left_out_figure(page, outcome);
  add_closing_sections(page, run, {});
  return page.text();
}

}  // namespace facewright::report
