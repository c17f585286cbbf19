#include "host/kriging/grid_bound.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "kernels/math/kriging_system.hpp"

namespace facewright {
namespace {

struct GridAxis {
  double step;  ///< In units of the range
  Index lines;

  /// Steps from 0 that are within range, and within the grid.
  Index lags() const { return static_cast<Index>(std::min(std::ceil(1 / step), static_cast<double>(lines))); }
};

std::optional<GridAxis> find_grid_axis(std::span<const Point> points, double Point::* coordinate, double range) {
  // Of a step: coordinates may have been rounded.
  constexpr double leeway = 0.02;
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), coordinate);
  std::ranges::sort(values);
  const double extent = values.back() - values.front();
  double least_gap = extent;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (const double gap = values[i] - values[i - 1]; gap > 1e-9 * extent) least_gap = std::min(least_gap, gap);
  }
  const double steps = std::round(extent / least_gap), step = extent / steps;
  const auto is_on_a_line = [&](double value) {
    return std::abs(std::remainder(value - values.front(), step)) < leeway * step;
  };
  if (!(steps < static_cast<double>(values.size())) || !std::ranges::all_of(values, is_on_a_line)) return std::nullopt;
  return GridAxis{step / range, static_cast<Index>(steps) + 1};
}

/// Transforms each column, which is one half of an even sequence, at frequencies from 0 to π; and transposes.
Matrix cosine_transform(const Matrix& halves) {
  constexpr Index frequencies_per_lag = 12;
  const Index frequencies = frequencies_per_lag * halves.rows + 1;
  Matrix waves(halves.rows, frequencies),
      transform(halves.columns, frequencies, Array<double>(halves.columns * frequencies, 0));
  for (Index f = 0; f < frequencies; ++f) {
    const double twice_cosine =
        2 * std::cos(std::numbers::pi * static_cast<double>(f) / static_cast<double>(frequencies - 1));
    double earlier = twice_cosine, wave = 2;
    for (Index lag = 0; lag < halves.rows; ++lag) {
      waves(lag, f) = lag == 0 ? 1 : wave;
      earlier = std::exchange(wave, twice_cosine * wave - earlier);
    }
  }
  for (Index column = 0; column < halves.columns; ++column) {
    for (Index lag = 0; lag < halves.rows; ++lag) {
      const double weight = halves(lag, column);
      for (Index f = 0; f < frequencies; ++f) transform(column, f) += weight * waves(lag, f);
    }
  }
  return transform;
}

}  // namespace

double grid_eigenvalue_bound(std::span<const Point> points, const Ranges& ranges) {
  // Any rounded coordinates lie on some fine grid, whose bound is useless.
  constexpr Index most_nodes_per_point = 4, most_lags = 256;
  constexpr double sampling_allowance = 0.995;
  const auto x = find_grid_axis(points, &Point::x, ranges.x);
  const auto y = x ? find_grid_axis(points, &Point::y, ranges.y) : std::nullopt;
  if (!y || x->lines * y->lines > most_nodes_per_point * std::ssize(points) ||
      std::max(x->lags(), y->lags()) > most_lags)
    return 0;

  Matrix correlations(x->lags(), y->lags());
  for (int i = 0; i < correlations.rows; ++i) {
    for (int j = 0; j < correlations.columns; ++j) correlations(i, j) = kernels::correlation(i * x->step, j * y->step);
  }
  return std::max(0.0, sampling_allowance * std::ranges::min(cosine_transform(cosine_transform(correlations)).values));
}

}  // namespace facewright
