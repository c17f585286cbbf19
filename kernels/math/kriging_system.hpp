// The kriging system of one set of points, in the form that needs no pivoting.
//
// With the correlation matrix R = 1 - K/C, which is positive definite, and any basis P of the linear drift, the energy
// matrix is -1/C times the top-left block of the inverse of [[R, P], [Pᵀ, 0]].
#pragma once

#include "kernels/math/sets.hpp"
#include "kernels/math/team.hpp"

namespace facewright::kernels::inline FW_TARGET {

inline constexpr int drift_terms = 3;
/// Two points a share h of the range apart leave R a pivot, and an eigenvalue, of about h.
inline constexpr double least_correlation_pivot = 1e-10;

template <class Value>
struct Sites {
  template <class Memory>
  FW_INLINE Sites(Memory& memory, int capacity)
      : x(memory.template take<Value>(capacity)),
        y(memory.template take<Value>(capacity)),
        drifts(memory.template take<Value>(drift_terms * capacity)),
        stride(capacity) {}

  FW_INLINE Value* drift(int term) const { return drifts + term * stride; }

  Value *x, *y;
  Value* drifts;
  int stride;
};

/// On entry drift(0) is 1 at each point and 0 at each place that only pads a lane. On return x and y are in units of
/// the ranges, with the padding out of range of everything, and the drift's three terms are orthonormal.
template <class Team, class Value>
FW_ROUTINE Outcome<Value> standardise(const Team& team, const Sites<Value>& sites, int count, Ranges ranges,
                                      Value sill) {
  constexpr double least_flatness = 1e-12;
  constexpr double far_away = 1e100;
  Value* const present = sites.drift(0);
  Value points = 0.0, mean_x = 0.0, mean_y = 0.0;
  FW_SHARE(team, i, count) {
    points += present[i];
    mean_x += present[i] * sites.x[i];
    mean_y += present[i] * sites.y[i];
  }
  points = sum(team, points);
  mean_x = sum(team, mean_x) / points;
  mean_y = sum(team, mean_y) / points;

  Value xx = 0.0, xy = 0.0, yy = 0.0;
  FW_SHARE(team, i, count) {
    const Value x = sites.x[i] = present[i] * (sites.x[i] - mean_x) * (1 / ranges.x);
    const Value y = sites.y[i] = present[i] * (sites.y[i] - mean_y) * (1 / ranges.y);
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  xx = sum(team, xx);
  xy = sum(team, xy);
  yy = sum(team, yy);

  Outcome<Value> outcome;
  outcome.require(points > drift_terms, Status::too_few_points);
  outcome.require(is_finite(xx + yy + sill), Status::not_finite);
  outcome.require(xx * yy - xy * xy > least_flatness * square(xx + yy), Status::collinear_points);
  outcome.require(sill > 0.0, Status::flat);

  const Value slope = xy / xx;
  const Value scales[] = {reciprocal_root(points), reciprocal_root(xx), reciprocal_root(yy - slope * xy)};
  FW_SHARE(team, i, count) {
    sites.drift(1)[i] = sites.x[i] * scales[1];
    sites.drift(2)[i] = (sites.y[i] - slope * sites.x[i]) * scales[2];
    sites.x[i] = select(present[i] > 0.0, sites.x[i], Value(far_away * (i + 1)));
    present[i] *= scales[0];
  }
  team.sync();
  return outcome;
}

/// The spherical model's correlation between two standardised sites: 1 - 1.5h + 0.5h³ up to h = 1.
template <class Value>
FW_INLINE Value correlation(Value dx, Value dy) {
  const Value h2 = dx * dx + (dy * dy + 1e-300);
  const auto near = h2 < 1.0;
  if (!any(near)) return 0.0;
  return select(near, 1.0 + h2 * reciprocal_root(h2) * (0.5 * h2 - 1.5), Value(0.0));
}

/// Entry (i, j) of the bordered matrix, for j ≤ i < count + 3.
template <class Value>
FW_INLINE Value system_entry(const Sites<Value>& sites, int count, int i, int j) {
  if (i < count) return correlation(sites.x[i] - sites.x[j], sites.y[i] - sites.y[j]);
  return j < count ? sites.drift(i - count)[j] : Value(0.0);
}

}  // namespace facewright::kernels::inline FW_TARGET
