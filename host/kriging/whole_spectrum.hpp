// The whole eigensystem of one set's correlations, with the linear drift projected out.
#pragma once

#include "facewright/modes.hpp"
#include "host/kriging/standard_model.hpp"

namespace facewright {

/// The n - 3 eigenvalues of ZᵀRZ with no nugget, least first, and their vectors. Throws InputError for too few points,
/// or those on one line.
ModeSeries correlation_modes(const Executor& executor, std::span<const Point> points, const StandardModel& model);

}  // namespace facewright
