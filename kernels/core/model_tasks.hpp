// The tasks of shape models and growth. Pointers are as in tasks.hpp.
#pragma once

#include <cstdint>

#include "facewright/population.hpp"

namespace facewright::kernels {

/// A point p of a shape comes to lie at (x, y, z) · (p - centre).
struct DensePose {
  Point x, y, z, centre;
  double squares;  ///< Of the deviations
};

/// Lays shapes of many points on a target, as AlignTask does, and replaces each by what is left of it.
struct DeviationTask {
  Point* shapes;  ///< (count, points)
  Index count;
  int points;
  const Point* target;  ///< Centred on the origin
  DensePose* poses;
};

/// Columns of Smoothing::table that are summed at once.
inline constexpr int smoothing_block = 5;
/// Those before its values: 1, and age.
inline constexpr int smoothing_lead = 2;

struct AgeNode {
  double age;
  int people_below;
};

struct RampTerm {
  int node;
  double factor;
};

/// Kernel-weighted means at some ages. Each kernel is a sum of ramps, factor · max(node - age, 0), so one pass over the
/// people serves all the ages at once.
struct Smoothing {
  const double* table;  ///< In order of age: (blocks, people, smoothing_block), and then the ages alone
  int people;
  int width;             ///< A multiple of smoothing_block
  const AgeNode* nodes;  ///< In order
  int node_count;
  const RampTerm* terms;
  const int* term_starts;  ///< Of each age's kernel, and then the end
  const double* ages;
  /// (age_count, width): change with age along the trajectory, which takes a resample's mean back to the wanted age.
  const double* slopes;
  int age_count;
};

/// Resamples that are numbered from `first`.
struct Draws {
  std::uint64_t seed;
  Index first, count;
};

/// Adds up moments of the means of resamples with replacement.
struct BootstrapTask {
  Smoothing smoothing;
  Draws draws;
  /// (age_count, width, 2): each value's sum and sum of squares. In the place of 1 and age stand the number of
  /// resamples with anyone near that age, and the products of the first three values: 01, 02 and 12.
  double* totals;
};

struct Stratum {
  int people, in_first;
};

/// Shuffles two groups' labels within strata of age, and measures between their means.
struct PermutationTask {
  Smoothing first, second;  ///< With the same table and ages
  Draws draws;
  const Stratum* strata;
  int stratum_count;
  const int* labels;       ///< 1 for those in the first group. If given, nothing is shuffled
  const double* observed;  ///< Squared distances, by age
  /// (age_count + 1, permutation_totals). The last row is for the sum over ages.
  double* totals;
};

/// Shuffles that give a distance, those that reach the observed one, and the sum of its square.
inline constexpr int permutation_totals = 3;

}  // namespace facewright::kernels
