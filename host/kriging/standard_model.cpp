#include "host/kriging/standard_model.hpp"

#include <array>
#include <numbers>

#include "kernels/core/require.hpp"
#include "kernels/math/correlation.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

/// What takes an offset to units of the ranges: along the angle, and across it.
std::pair<Point, Point> range_axes(const VariogramModel& model, double length = 1) {
  const double angle = model.angle * std::numbers::pi / 180, cosine = std::cos(angle), sine = std::sin(angle);
  const double along = model.ranges.x * length, across = model.ranges.y * length;
  return {{cosine / along, sine / along, 0}, {-sine / across, cosine / across, 0}};
}

}  // namespace

void validate(const VariogramModel& model) {
  constexpr double largest = 1e60;
  require_above("the sill", model.sill, 0, largest);
  for (const double range : {model.ranges.x, model.ranges.y}) require_above("the range", range, 1e-15, 1e15);
  require_above("the angle", model.angle, -361, 360);
  if (model.nugget >= 0 && model.nugget <= largest) return;
  throw OptionError(fmt::format("the nugget must be from 0 to {}, not {}", largest, model.nugget));
}

double unit_semivariance(VariogramShape shape, double h) {
  if (shape == VariogramShape::linear) return h;
  if (shape == VariogramShape::thin_plate) return h > 0 ? h * h * std::log(h * h) : 0;
  return 1 - kernels::correlation(shape, h, 0.0);
}

double semivariance(const VariogramModel& model, double dx, double dy) {
  if (dx == 0 && dy == 0) return 0;
  const auto [along, across] = range_axes(model);
  const double h = std::hypot(along.x * dx + along.y * dy, across.x * dx + across.y * dy);
  return (model.shape == VariogramShape::thin_plate ? -model.nugget : model.nugget) +
         model.sill * unit_semivariance(model.shape, h);
}

std::string_view name(VariogramShape shape) {
  constexpr std::array names = {"spherical", "exponential", "gaussian", "linear", "thin-plate"};
  return names.at(static_cast<int>(shape));
}

StandardModel::StandardModel(const VariogramModel& model, std::span<const Point> points)
    : shape(model.shape), sill(model.sill) {
  validate(model);
  centre_ = centroid(kernels::Serial(), points.data(), static_cast<int>(points.size()));
  std::tie(along_, across_) = range_axes(model);
  if (!levels_off(shape)) {
    double reach = 0;
    for (const auto& [x, y, z] : in_frame(points)) reach = std::max(reach, x * x + y * y);
    const double breadth = reach > 0 ? 2 * std::sqrt(reach) : 1;
    std::tie(along_, across_) = range_axes(model, breadth);
    sill *= kernels::sill_growth(shape, breadth);
    if (shape == VariogramShape::thin_plate) {
      sill *= 2;
      bowl = kernels::thin_plate_bowl + std::log(breadth);
    }
  }
  nugget = model.nugget / sill;
}

std::vector<Point> StandardModel::in_frame(std::span<const Point> places) const {
  std::vector<Point> moved(places.begin(), places.end());
  for (Point& place : moved) {
    const double x = place.x - centre_.x, y = place.y - centre_.y;
    place = {along_.x * x + along_.y * y, across_.x * x + across_.y * y, place.z};
  }
  return moved;
}

// Smoothness is what makes a Gaussian system singular, and its surface swings wildly well before the digits run out.
double StandardModel::least_pivot() const {
  return shape == VariogramShape::gaussian ? 1e-8 : kernels::least_correlation_pivot;
}

void StandardModel::refuse_as_ill_conditioned() const {
  throw OptionError(fmt::format(
      "the kriging system is ill-conditioned: the points lie too close together for this {} model. Give it a nugget of "
      "{:.1g} or more, {}or take a rougher model",
      name(shape), 1e4 * least_pivot() * sill, levels_off(shape) ? "shorten its range, " : ""));
}

}  // namespace facewright
