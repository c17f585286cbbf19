// The variogram in any window of directions, for one set of points.
#pragma once

#include <span>
#include <vector>

#include "facewright/kriging.hpp"
#include "facewright/population.hpp"

namespace facewright {

/// Bins of 1 mm for the pairs within half a window of a direction, both in degrees.
std::vector<VariogramBin> windowed_variogram(std::span<const Point> points, std::span<const double> residuals,
                                             double direction, double window);

}  // namespace facewright
