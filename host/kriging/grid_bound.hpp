// A lower bound on the eigenvalues of a correlation matrix, for points on a grid.
#pragma once

#include <span>

#include "facewright/modes.hpp"

namespace facewright {

/// Points on a grid along x and y make R a part of the endless grid's matrix, whose eigenvalues are the Fourier
/// transform of the correlations. The least of those lies a few percent below R's own. Other points give 0.
/// The transform is only sampled, so a factorisation must confirm the bound.
double grid_eigenvalue_bound(std::span<const Point> points, const Ranges& ranges);

}  // namespace facewright
