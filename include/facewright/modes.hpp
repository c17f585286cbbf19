// Both ends of the energy matrix's spectrum, or all of it, for sets of points as dense as a scan. Points and results
// are on the host. Each set has its own Status, and one that fails has no modes.
#pragma once

#include <span>
#include <vector>

#include "facewright/kriging.hpp"
#include "facewright/population.hpp"

namespace facewright {

inline constexpr Index max_mode_points = 50'000;
inline constexpr Index max_spectrum_points = 10'000;
/// At either end of the spectrum.
inline constexpr int max_mode_count = 100;

/// What is left of z after least squares on 1, x, y, x², y² and xy.
struct Residuals {
  Status status = Status::ok;
  double sill = 0;  ///< Their variance, with divisor n
  std::vector<double> values;
};

Residuals remove_quadratic_trend(std::span<const Point> points);

/// Only x and y are read: heights reach the energy matrix through the sill alone.
struct DenseSet {
  std::span<const Point> points;
  double sill = 0;
};

struct ModeOptions {
  int leading = 5;  ///< Modes of the largest magnitude, which bend most tightly
  int global = 5;   ///< Modes of the smallest magnitude but zero, which carry the form
  bool vectors = false;
};

/// Throws OptionError unless both counts are from 0 to max_mode_count.
void validate(const ModeOptions& options);

/// One end of a spectrum, from the end inwards. A set of n points has no more than n - 3 modes.
struct ModeSeries {
  std::vector<double> values;  ///< All negative
  /// If asked for, a unit row each, in the order of the points and with its largest entry positive. Where eigenvalues
  /// tie, as on a symmetric grid, they are one basis of many.
  Matrix vectors;
};

struct Modes {
  Status status = Status::ok;
  ModeSeries leading, global;
};

/// No dense matrix is formed. Before any work, throws OptionError with the memory needed if one set does not fit
/// ExecutorOptions::working_memory or, where that is 0, what is free.
std::vector<Modes> bending_modes(const Executor& executor, std::span<const DenseSet> sets, const Ranges& ranges,
                                 const ModeOptions& options = {});

/// All n - 3 non-zero eigenvalues, as `leading`, with no vectors. It is refused likewise if 8n² bytes do not fit.
Modes whole_spectrum(const Executor& executor, const DenseSet& set, const Ranges& ranges);

}  // namespace facewright
