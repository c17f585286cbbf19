// From clusters to numbered sizes.
#pragma once

#include "host/geometry/shapes.hpp"
#include "host/sizing/trial.hpp"

namespace facewright {

/// Gives `settled`, which has all the rest of a system, the trial's sizes and model. Their counts are left at 0.
/// Throws OptionError if two sizes coincide.
SizingSystem make_system(Cohort& cohort, const Training& training, const Trial& trial, SizingSystem settled);

/// The prototypes' seal lines, at fit_points.
std::vector<std::vector<Point>> fitted_lines(const SizingSystem& system);

FitLimits limits_of(const SizingOptions& options);

}  // namespace facewright
