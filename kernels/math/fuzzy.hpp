// One step of fuzzy c-means. With squared distances d and q = 1/(m - 1):
//
//   membership u_k = d_k^-q / Σ_j d_j^-q        centre_k = Σ u_k^m x / Σ u_k^m        objective = Σ u_k^m d_k
#pragma once

#include <type_traits>

#include "kernels/core/tasks.hpp"
#include "kernels/math/team.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Rows that a thread or lane takes at once. They share each load of a centre, and each update of a sum.
inline constexpr int fuzzy_rows_at_once = 4;

/// Per cluster, the weighted sum of each coordinate and then of the weights. The objective comes last.
FW_INLINE constexpr int fuzzy_sum_count(int clusters, int dimensions) { return clusters * (dimensions + 1) + 1; }

/// x^exponent for x > 0. The exponents that m = 2, 1.5 and 1.25 lead to need no logarithm.
template <class Value>
FW_INLINE Value power(Value x, double exponent) {
  if (exponent == 1) return x;
  if (exponent == 2) return square(x);
  if (exponent == 4) return square(square(x));
  if (exponent == 1.5) return x * root(x);
  if (exponent == 1.25) return x * root(root(x));
  return raise(x, exponent);
}

/// Calls body with a constant: the number of dimensions where there is a kernel for it and m is 2, or else 0.
template <int Dimensions = 8, class Body>
inline void with_fixed_dimensions(const FuzzyTask& task, Body body) {
  if constexpr (Dimensions > 0) {
    if (task.data.dimensions != Dimensions || task.settings.fuzziness != 2) {
      return with_fixed_dimensions<Dimensions - 1>(task, body);
    }
  }
  body(std::integral_constant<int, Dimensions>());
}

/// For any m. Against the nearest centre, no power can overflow however close m is to 1. At 1 itself, which is k-means,
/// the first of the nearest centres takes the whole row.
template <class Value, int Rows, class Vector>
FW_INLINE void turn_distances_to_pulls(const FuzzySettings& settings, const Value (&nearest)[Rows], Vector pulls,
                                       Value (&total)[Rows]) {
  if (settings.fuzziness == 1) {
    for (int k = 0; k < settings.clusters; ++k) {
      FW_UNROLL
      for (int r = 0; r < Rows; ++r) {
        const Value pull = select(Value(pulls[k * Rows + r]) == nearest[r], 1.0 - total[r], Value(0.0));
        total[r] += pull;
        pulls[k * Rows + r] = pull;
      }
    }
    return;
  }
  for (int k = 0; k < settings.clusters; ++k) {
    FW_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Value ratio = nearest[r] * reciprocal(Value(pulls[k * Rows + r]));
      const Value closeness = power(ratio, 1 / (settings.fuzziness - 1));
      total[r] += closeness;
      pulls[k * Rows + r] = closeness * ratio;
    }
  }
}

/// Adds some rows to the sums. load(r, j) is column j of row r, and `pulls` is scratch for a number per row and
/// cluster. With Fixed dimensions the rows stay in registers, and m is 2.
template <int Fixed, class Value, class Load, class Vector>
FW_INLINE void add_fuzzy_rows(Load load, int any_dimensions, const double* centres, const FuzzySettings& settings,
                              Vector pulls, Vector sums) {
  constexpr int rows = fuzzy_rows_at_once;
  const int dimensions = Fixed > 0 ? Fixed : any_dimensions;
  const int clusters = settings.clusters;
  Value held[rows][Fixed == 0 ? 1 : Fixed];  // NOLINT(bugprone-branch-clone): the same only if Fixed is 1
  if constexpr (Fixed > 0) {
    FW_UNROLL
    for (int j = 0; j < Fixed; ++j) {
      FW_UNROLL
      for (int r = 0; r < rows; ++r) held[r][j] = load(r, j);
    }
  }
  const auto each_dimension = [&](auto body) FW_INLINE_LAMBDA {
    if constexpr (Fixed > 0) {
      FW_UNROLL
      for (int j = 0; j < Fixed; ++j) body(j, [&](int r) FW_INLINE_LAMBDA { return held[r][j]; });
    } else {
      for (int j = 0; j < dimensions; ++j) body(j, [&](int r) FW_INLINE_LAMBDA { return load(r, j); });
    }
  };

  // A row's pull on a centre is u^m, but for a factor that all of the row's pulls share.
  Value total[rows] = {};
  Value nearest[rows];
  FW_UNROLL
  for (Value& least_distance : nearest) least_distance = Fixed > 0 ? 1 : infinity;
  for (int k = 0; k < clusters; ++k) {
    Value distance[rows];
    FW_UNROLL
    for (Value& squares : distance) squares = settings.least_square;
    each_dimension([&](int j, auto x) FW_INLINE_LAMBDA {
      const Value centre = centres[k * dimensions + j];
      FW_UNROLL
      for (int r = 0; r < rows; ++r) distance[r] += square(x(r) - centre);
    });
    FW_UNROLL
    for (int r = 0; r < rows; ++r) {
      if constexpr (Fixed > 0) {
        const Value closeness = reciprocal(distance[r]);
        total[r] += closeness;
        pulls[k * rows + r] = square(closeness);
      } else {
        nearest[r] = lesser(nearest[r], distance[r]);
        pulls[k * rows + r] = distance[r];
      }
    }
  }
  if constexpr (Fixed == 0) turn_distances_to_pulls(settings, nearest, pulls, total);

  Value factor[rows];
  Value objective = 0.0;
  FW_UNROLL
  for (int r = 0; r < rows; ++r) {
    factor[r] = load(r, dimensions) * power(reciprocal(total[r]), Fixed > 0 ? 2 : settings.fuzziness);
    objective += factor[r] * total[r] * nearest[r];
  }
  sums[clusters * (dimensions + 1)] += objective;

  for (int k = 0; k < clusters; ++k) {
    const int first = k * (dimensions + 1);
    Value weight[rows];
    Value weights = sums[first + dimensions];
    FW_UNROLL
    for (int r = 0; r < rows; ++r) weights += weight[r] = factor[r] * pulls[k * rows + r];
    sums[first + dimensions] = weights;
    each_dimension([&](int j, auto x) FW_INLINE_LAMBDA {
      Value moment = sums[first + j];
      FW_UNROLL
      for (int r = 0; r < rows; ++r) moment += weight[r] * x(r);
      sums[first + j] = moment;
    });
  }
}

FW_INLINE double squared_distance(const double* a, const double* b, int dimensions) {
  double squares = 0;
  for (int j = 0; j < dimensions; ++j) squares += square(a[j] - b[j]);
  return squares;
}

/// The least distance between two centres.
template <class Team>
FW_INLINE double separation(const Team& team, const double* centres, int clusters, int dimensions) {
  double squares = infinity;
  FW_SHARE(team, k, clusters) {
    for (int other = 0; other < k; ++other) {
      squares = lesser(squares, squared_distance(centres + k * dimensions, centres + other * dimensions, dimensions));
    }
  }
  return root(least(team, squares));
}

/// Moves the centres to where the sums put them, and on by Nesterov's momentum, which starts afresh whenever it runs
/// uphill (O'Donoghue and Candès 2015). `settled` holds the last step's centres before momentum.
template <class Team>
FW_ROUTINE FuzzyRun advance_centres(const Team& team, const FuzzySettings& settings, int dimensions, const double* sums,
                                    double* centres, double* settled, FuzzyRun run) {
  const int clusters = settings.clusters;
  const auto weighted_mean = [&](int k, int j) {
    const double* moments = sums + k * (dimensions + 1);
    return moments[dimensions] > 0 ? moments[j] / moments[dimensions] : centres[k * dimensions + j];
  };
  double move = 0;
  double agreement = 0;
  FW_SHARE(team, k, clusters) {
    double squares = 0;
    for (int j = 0; j < dimensions; ++j) {
      const double mean = weighted_mean(k, j);
      const double change = mean - centres[k * dimensions + j];
      squares += square(change);
      if (run.steps > 0) agreement += change * (mean - settled[k * dimensions + j]);
    }
    move = greater(move, squares);
  }
  move = root(greatest(team, move));
  agreement = sum(team, agreement);

  // A membership changes fastest midway between the two closest centres, by 2q/separation for each unit that they
  // move. So the stopping rule needs no table of old memberships.
  const double unit = settings.least_separation;
  const double apart = lesser(greater(separation(team, centres, clusters, dimensions), unit), 100 * unit);
  const double softness = settings.fuzziness == 1 ? 1 : settings.fuzziness - 1;  // For k-means, a share of `apart`
  const double small_move = greater(0.5 * settings.tolerance * apart * softness, 1e-13 * unit);
  run.objective = sums[clusters * (dimensions + 1)];
  run.finished = ++run.steps >= settings.max_steps || !(move > small_move) ? 1 : 0;
  run.momentum_steps = settings.accelerate && run.finished == 0 && agreement > 0 ? run.momentum_steps + 1 : 0;
  const double momentum = run.momentum_steps / (run.momentum_steps + 3.0);

  team.sync();
  FW_SHARE(team, k, clusters) {
    for (int j = 0; j < dimensions; ++j) {
      const int at = k * dimensions + j;
      const double mean = weighted_mean(k, j);
      centres[at] = momentum > 0 ? mean + momentum * (mean - settled[at]) : mean;
      settled[at] = mean;
    }
  }
  return run;
}

}  // namespace facewright::kernels::inline FW_TARGET
