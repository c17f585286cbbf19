// The variogram in narrow windows of direction, for one set of points, and its range in each.
#pragma once

#include <span>
#include <vector>

#include "facewright/inspection.hpp"

namespace facewright {

inline constexpr int rose_petals = 9;

/// Windows that share out the half circle, with the first about x.
std::vector<DirectionalVariogram> rose_variograms(std::span<const Point> points, std::span<const double> residuals);

/// The range of the spherical model with this sill, fitted as analyse_structure does. 0 if there are no pairs.
double fitted_range(std::span<const VariogramBin> bins, double sill);

/// The spherical model.
double model_semivariance(double distance, double sill, double range);

}  // namespace facewright
