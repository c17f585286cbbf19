// A polynomial in x and y, fitted to z by least squares.
#pragma once

#include "facewright/modes.hpp"
#include "facewright/variograms.hpp"
#include "kernels/core/scattered_tasks.hpp"

namespace facewright {

kernels::SiteBox box_around(std::span<const Point> points);

/// Throws InputError unless there are from 1 to max_kriging_points, all finite.
void require_usable(std::span<const Point> points);

class TrendSurface {
 public:
  /// With no order it is zero. Throws InputError if the points do not settle it.
  TrendSurface(std::span<const Point> points, TrendOrder order);

  double at(const Point& place) const;
  std::vector<double> at(std::span<const Point> places) const;
  /// The points, with z less the trend.
  std::vector<Point> residuals(std::span<const Point> points) const;

 private:
  template <int Terms>
  void fit(std::span<const Point> points);

  Point centre_{};
  double scale_ = 0;
  double coefficients_[6] = {};
};

/// With divisor n. It is 0 where z varies by no more than the rounding of `originals`.
double variance_of_residuals(std::span<const Point> residuals, std::span<const Point> originals);

/// What a trend leaves, and its variance. A quadratic gives sizing's own figures, to the last digit.
Residuals remove_polynomial(std::span<const Point> points, TrendOrder order);

}  // namespace facewright
