// The least-squares trend of z on 1, x, y, x², y² and xy.
#pragma once

#include "kernels/math/point.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {

inline constexpr int trend_terms = 6;

struct Trend {
  Status status;
  double sill;  ///< The variance of the residuals, with divisor n
};

struct Monomials {
  double values[trend_terms];
  FW_INLINE Monomials(double u, double v) : values{1, u, v, u * u, v * v, u * v} {}
};

template <class Team>
FW_ROUTINE Trend remove_trend(const Team& team, const Point* points, int count, double least_sill, double* residuals) {
  // Pivots are judged against the number of points, which is the first of them.
  constexpr double least_pivot = 1e-11;
  // Residuals this much smaller than z are rounding.
  constexpr double rounding = 1e-11;
  if (count <= trend_terms) return {Status::too_few_points, 0};

  // Centred and scaled to unit radius, the normal equations lose only two or three digits.
  const Point centre = centroid(team, points, count);
  double spread = 0;
  double heights = 0;
  FW_SHARE(team, i, count) {
    spread += square(points[i].x - centre.x) + square(points[i].y - centre.y);
    heights += square(points[i].z);
  }
  spread = sum(team, spread);
  heights = sum(team, heights);
  if (!is_finite(spread + heights)) return {Status::not_finite, 0};
  const double scale = root(count / spread);
  const auto terms_at = [&](Point p) { return Monomials(scale * (p.x - centre.x), scale * (p.y - centre.y)); };

  double normal[trend_terms][trend_terms] = {};
  double moments[trend_terms] = {};
  FW_SHARE(team, i, count) {
    const Monomials terms = terms_at(points[i]);
    add_outer_product(normal, terms.values, terms.values);
    FW_UNROLL
    for (int a = 0; a < trend_terms; ++a) moments[a] += terms.values[a] * (points[i].z - centre.z);
  }
  FW_UNROLL
  for (int a = 0; a < trend_terms; ++a) {
    moments[a] = sum(team, moments[a]);
    FW_UNROLL
    for (int b = 0; b < trend_terms; ++b) normal[a][b] = b <= a ? sum(team, normal[a][b]) : 0;
  }
  Outcome<double> outcome;
  sweep(normal, [&](int k, double pivot) {
    outcome.require(pivot > least_pivot * count, k < 3 ? Status::collinear_points : Status::no_trend);
  });
  if (!outcome.ok()) return {to_status(outcome.code), 0};

  double coefficients[trend_terms] = {};
  FW_UNROLL
  for (int a = 0; a < trend_terms; ++a) {
    FW_UNROLL
    for (int b = 0; b < trend_terms; ++b) coefficients[a] -= (b <= a ? normal[a][b] : normal[b][a]) * moments[b];
  }
  double squares = 0;
  FW_SHARE(team, i, count) {
    const Monomials terms = terms_at(points[i]);
    double residual = points[i].z - centre.z;
    FW_UNROLL
    for (int a = 0; a < trend_terms; ++a) residual -= coefficients[a] * terms.values[a];
    residuals[i] = residual;
    squares += square(residual);
  }
  team.sync();
  squares = sum(team, squares);
  if (squares <= greater(least_sill * count, square(rounding) * heights)) return {Status::flat, 0};
  return {Status::ok, squares / count};
}

}  // namespace facewright::kernels::inline FW_TARGET
