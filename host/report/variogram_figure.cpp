#include "host/report/variogram_figure.hpp"

#include <algorithm>
#include <numbers>

#include "host/kriging/rose.hpp"
#include "host/report/face_views.hpp"
#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

constexpr Pen measured_pen{Colour::blue, 4.5}, thin_bin_pen{Colour::silver, 4.5}, model_pen{Colour::vermilion, 2};
constexpr double variogram_height = 200;

Html variogram_plot(std::span<const VariogramBin> bins, double sill, double range, double reach, double highest) {
  constexpr int model_steps = 32;
  constexpr double thin_share = 0.1;
  const double fullest = std::ranges::max(bins, {}, &VariogramBin::pairs).pairs;
  std::vector<Xy> measured, thin, model;
  for (int lag = 0; lag < std::ssize(bins) && lag + 1 <= reach; ++lag) {
    if (bins[lag].pairs > 0)
      (bins[lag].pairs < thin_share * fullest ? thin : measured).push_back({lag + 0.5, bins[lag].semivariance});
  }
  for (int step = 0; step <= model_steps; ++step) {
    const double distance = std::min(range, reach) * step / model_steps;
    model.push_back({distance, model_semivariance(distance, sill, range)});
  }
  model.push_back({reach, model_semivariance(reach, sill, range)});
  Plot plot("Semivariance against distance", {240, variogram_height}, {"Distance (mm)", {0, reach}},
            {"Semivariance (mm²)", {0, 1.05 * highest}});
  plot.dots(thin, thin_bin_pen);
  plot.dots(measured, measured_pen);
  plot.line(model, model_pen);
  if (range < reach) plot.rule_at_x(range, decimal(range, 1) + " mm");
  return plot.svg();
}

Html rose_plot(std::span<const DirectionalVariogram> petals, double sill, const Ranges& ranges) {
  constexpr double radians = std::numbers::pi / 180;
  std::vector<Point> tips, ellipse;
  for (const double half_turn : {0, 180}) {
    for (const auto& [direction, window, bins] : petals) {
      const double range = fitted_range(bins, sill), angle = (direction + half_turn) * radians;
      if (range > 0) tips.push_back({range * std::cos(angle), range * std::sin(angle), 0});
    }
  }
  for (int degrees = 0; degrees < 360; degrees += 5)
    ellipse.push_back({ranges.x * std::cos(degrees * radians), ranges.y * std::sin(degrees * radians), 0});
  Extent extent;
  extent.include(tips);
  extent.include(ellipse);
  extent.x = extent.y = extent.x.high > extent.y.high ? extent.x : extent.y;

  Plot plot = front_view(extent.padded(), variogram_height);
  plot.area(from_front(tips), Colour::blue, 0.12);
  for (const Xy tip : from_front(tips)) plot.line({{0, 0}, tip}, {Colour::blue, 1, 0.5});
  plot.loop(from_front(ellipse), model_pen);
  plot.dots(from_front(tips), {Colour::blue, 6});
  return plot.svg();
}

}  // namespace

void add_variogram_figure(Page& page, std::span<const DirectionalVariogram> variograms, double sill,
                          const Ranges& ranges, const Html& source) {
  // Far beyond the range, few pairs remain and their noise would set the scale.
  constexpr double ranges_shown = 3, least_reach = 40;
  const auto along_x = std::span(variograms[0].bins), along_y = std::span(variograms[1].bins);
  const double reach = std::min(std::max(ranges_shown * std::max(ranges.x, ranges.y), least_reach),
                                static_cast<double>(std::max(along_x.size(), along_y.size())));
  double highest = sill;
  for (const auto bins : {along_x, along_y}) {
    for (int lag = 0; lag < std::ssize(bins) && lag + 1 <= reach; ++lag)
      highest = std::max(highest, bins[lag].semivariance);
  }
  page.figure({panel("Along x, up the face", variogram_plot(along_x, sill, ranges.x, reach, highest)),
               panel("Along y, across the face", variogram_plot(along_y, sill, ranges.y, reach, highest)),
               panel("Rose: the range by direction", rose_plot(variograms.subspan(2), sill, ranges))},
              html("How much depth differs between points that lie a given distance apart, once the quadratic trend "
                   "is removed. {} The model levels off at a sill of {} mm², at ranges of {} mm along x and {} mm "
                   "along y. The rose fits a range in each window of {}°, which the model takes as an ellipse; a "
                   "window with few close pairs can overshoot.",
                   source, decimal(sill, 2), decimal(ranges.x, 1), decimal(ranges.y, 1), variograms.back().window),
              legend({{"Measured", measured_pen, LegendEntry::Kind::dot},
                      {"From few pairs", thin_bin_pen, LegendEntry::Kind::dot},
                      {"Spherical model", model_pen}}));
}

}  // namespace facewright::report
