#include "host/kriging/trend_surface.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "kernels/math/trend.hpp"

namespace facewright {

kernels::SiteBox box_around(std::span<const Point> points) {
  kernels::SiteBox box{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const auto& [x, y, z] : points)
    box = {std::min(box.low_x, x), std::min(box.low_y, y), std::max(box.high_x, x), std::max(box.high_y, y)};
  return box;
}

void require_usable(std::span<const Point> points) {
  constexpr double largest = 1e30;
  if (points.empty() || std::ssize(points) > max_kriging_points)
    throw InputError(fmt::format("there must be from 1 to {} points, not {}", max_kriging_points, points.size()));
  for (const Point& point : points) {
    if (std::abs(point.x) + std::abs(point.y) + std::abs(point.z) < largest) continue;
    throw InputError(fmt::format("point {} is not finite, or is beyond {}", &point - points.data() + 1, largest));
  }
}

TrendSurface::TrendSurface(std::span<const Point> points, TrendOrder order) {
  if (order == TrendOrder::linear) fit<3>(points);
  if (order == TrendOrder::quadratic) fit<kernels::trend_terms>(points);
}

template <int Terms>
void TrendSurface::fit(std::span<const Point> points) {
  constexpr double least_pivot = 1e-11;
  if (std::ssize(points) < Terms) throw InputError(std::string(describe(Status::too_few_points)));
  const auto count = static_cast<double>(points.size());
  centre_ = centroid(kernels::Serial(), points.data(), static_cast<int>(points.size()));
  double spread = 0;
  for (const Point& point : points)
    spread += kernels::square(point.x - centre_.x) + kernels::square(point.y - centre_.y);
  scale_ = std::sqrt(count / spread);

  double normal[Terms][Terms] = {}, moments[Terms] = {};
  for (const Point& point : points) {
    const kernels::Monomials terms(scale_ * (point.x - centre_.x), scale_ * (point.y - centre_.y));
    kernels::add_outer_product(normal, terms.values, terms.values);
    for (int a = 0; a < Terms; ++a) moments[a] += terms.values[a] * (point.z - centre_.z);
  }
  kernels::sweep(normal, [&](int k, double pivot) {
    if (pivot > least_pivot * count) return;
    throw InputError(std::string(describe(k < 3 ? Status::collinear_points : Status::no_trend)));
  });
  for (int a = 0; a < Terms; ++a) {
    for (int b = 0; b < Terms; ++b) coefficients_[a] -= normal[std::max(a, b)][std::min(a, b)] * moments[b];
  }
}

double TrendSurface::at(const Point& place) const {
  const kernels::Monomials terms(scale_ * (place.x - centre_.x), scale_ * (place.y - centre_.y));
  return std::inner_product(coefficients_, coefficients_ + kernels::trend_terms, terms.values, centre_.z);
}

std::vector<double> TrendSurface::at(std::span<const Point> places) const {
  std::vector<double> heights(places.size());
  std::ranges::transform(places, heights.begin(), [&](const Point& place) { return at(place); });
  return heights;
}

std::vector<Point> TrendSurface::residuals(std::span<const Point> points) const {
  std::vector<Point> lowered(points.begin(), points.end());
  for (Point& point : lowered) point.z -= at(point);
  return lowered;
}

double variance_of_residuals(std::span<const Point> residuals, std::span<const Point> originals) {
  constexpr double rounding = 1e-11;
  const double mean = centroid(kernels::Serial(), residuals.data(), static_cast<int>(residuals.size())).z;
  double squares = 0, heights = 0;
  for (const Point& point : residuals) squares += kernels::square(point.z - mean);
  for (const Point& point : originals) heights += kernels::square(point.z);
  return squares > rounding * rounding * heights ? squares / static_cast<double>(residuals.size()) : 0;
}

Residuals remove_polynomial(std::span<const Point> points, TrendOrder order) {
  if (order == TrendOrder::quadratic) {
    if (Residuals found = remove_quadratic_trend(points); found.status == Status::ok) return found;
  }
  const std::vector<Point> lowered = TrendSurface(points, order).residuals(points);
  Residuals found{Status::ok, variance_of_residuals(lowered, points), std::vector<double>(points.size())};
  std::ranges::transform(lowered, found.values.begin(), &Point::z);
  return found;
}

std::string_view name(TrendOrder trend) {
  return trend == TrendOrder::none ? "none" : trend == TrendOrder::linear ? "linear" : "quadratic";
}

}  // namespace facewright
