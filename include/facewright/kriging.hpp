// Batched structure analysis, energy matrices and their spectra. The caller owns every array, all in the executor's
// memory. Each set has its own Status, and the outputs of a set that fails are zero.
#pragma once

#include "facewright/buffer.hpp"
#include "facewright/status.hpp"

namespace facewright {

/// The spherical variogram's ranges along x and y.
struct Ranges {
  double x = 0;
  double y = 0;
};

/// Throws OptionError unless both are positive.
void validate(const Ranges& ranges);

/// Many small sets of points, as an array of shape (count, capacity, dimensions).
struct PointSets {
  View<const double> coordinates;
  Index count = 0;
  int capacity = 0;
  int dimensions = 3;  ///< 2 or 3; energy matrices read only x and y
  /// How many points each set holds, up to `capacity`. Empty if all are full.
  View<const int> sizes = {};
};

/// The most points that a set may hold.
inline constexpr int max_set_size = 4100;

/// What structure analysis finds in one set.
struct Structure {
  double sill;  ///< The variance of the residuals from the quadratic trend, with divisor n
  double range_x, range_y;
  Status status;
};

/// Variograms have bins of 1 mm, up to this many. Pairs that are further apart are left out.
inline constexpr int variogram_lags = 400;

struct VariogramBin {
  double pairs;
  double semivariance;  ///< Half the mean squared difference of the residuals; 0 if there are no pairs
};

/// The working of structure analysis. Leave empty what is not wanted.
struct StructureDetail {
  View<double> residuals = {};         ///< (count, capacity)
  View<VariogramBin> variograms = {};  ///< (count, 2, variogram_lags): the 90° windows about x and about y
};

/// Removes the quadratic trend from z, and fits the spherical model to the variograms along x and y by least squares,
/// weighted by pair count.
void analyse_structure(const Executor& executor, const PointSets& sets, View<Structure> structures,
                       const StructureDetail& detail = {});

/// Entries in the lower triangle of an n x n matrix. Packed matrices go row by row: (0,0), (1,0), (1,1), (2,0), ...
constexpr Index packed_size(Index n) { return n * (n + 1) / 2; }

/// The kriging model of a batch: a spherical variogram with no nugget, and a linear drift.
struct EnergyModel {
  View<const double> sills;  ///< (count)
  Ranges ranges;
};

/// The energy matrix E is the top-left n x n block of the inverse of [[K, P], [Pᵀ, 0]], where K holds the variogram
/// between the points and P = [1 x y]. `packed` has shape (count, packed_size(capacity)).
void energy_matrices(const Executor& executor, const PointSets& sets, const EnergyModel& model, View<double> packed,
                     View<Status> statuses);

/// The n - 3 non-zero eigenvalues of each E, all negative, largest magnitude first: (count, capacity - 3).
/// Unless it is empty, `vectors` gets their unit eigenvectors, of either sign: (count, capacity - 3, capacity).
void energy_spectra(const Executor& executor, const PointSets& sets, const EnergyModel& model, View<double> values,
                    View<double> vectors, View<Status> statuses);

}  // namespace facewright
