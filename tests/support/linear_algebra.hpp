// Eigen's general routines, as references. Only one file has to compile them.
#pragma once

#include <span>
#include <vector>

#include "facewright/kriging.hpp"
#include "facewright/population.hpp"

namespace facewright::test {

/// The top-left block of the inverse of L = [[K, P], [Pᵀ, 0]], by full pivoting in long double.
Matrix literal_energy(std::span<const Point> points, double sill, Ranges ranges);

/// What is left of z after least squares on 1, x, y, x², y² and xy, by pivoted QR.
std::vector<double> trend_residuals(std::span<const Point> points);

/// Takes each column's mean from it, and returns the means.
std::vector<double> centre_columns(Matrix& table);
/// Of centred columns, with divisor rows - 1.
Matrix covariance(const Matrix& deviations);

struct Decomposition {
  std::vector<double> values;  ///< Largest magnitude first
  Matrix vectors;              ///< A row each
};

/// Of a symmetric matrix whose eigenvalues have one sign.
Decomposition decompose(const Matrix& symmetric);

/// `shape` after the rotation and shift that bring its first target.size() points nearest to `target`, by Umeyama.
std::vector<Point> umeyama_aligned(std::span<const Point> shape, std::span<const Point> target);

}  // namespace facewright::test
