// Models of how values differ with distance. Lengths and values are in whatever units the data has.
#pragma once

#include <string_view>

#include "facewright/kriging.hpp"

namespace facewright {

/// With h the distance in units of the ranges:
enum class VariogramShape {
  spherical,    ///< 1.5h - 0.5h³, and 1 from h = 1 on
  exponential,  ///< 1 - exp(-3h), which is 95% at the range
  gaussian,     ///< 1 - exp(-3h²), likewise
  linear,       ///< h
  thin_plate,   ///< h² ln h²
};

/// γ = nugget + sill · shape(h) between any two observations, and 0 between one and itself. The thin-plate shape is a
/// generalised covariance rather than a variogram, so there the nugget counts against it.
struct VariogramModel {
  VariogramShape shape = VariogramShape::spherical;
  double nugget = 0;
  double sill = 1;         ///< The partial sill. For a shape that never levels off, just a factor
  Ranges ranges = {1, 1};  ///< Along the angle, and across it
  double angle = 0;        ///< Degrees from x towards y
};

constexpr bool levels_off(VariogramShape shape) {
  return shape != VariogramShape::linear && shape != VariogramShape::thin_plate;
}

/// Throws OptionError unless the sill and ranges are positive, the nugget is not negative, and all are finite.
void validate(const VariogramModel& model);

/// γ between two places that lie (dx, dy) apart; 0 at no distance.
double semivariance(const VariogramModel& model, double dx, double dy);

std::string_view name(VariogramShape shape);

}  // namespace facewright
