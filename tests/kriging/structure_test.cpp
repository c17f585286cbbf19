#include <array>

#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/point_sets.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(StructureAnalysis);

using Variogram = std::vector<VariogramBin>;

std::array<Variogram, 2> plain_variograms(const std::vector<Point>& points, const std::vector<double>& residuals) {
  std::array<Variogram, 2> windows{Variogram(variogram_lags), Variogram(variogram_lags)};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double dx = std::abs(points[i].x - points[j].x), dy = std::abs(points[i].y - points[j].y);
      const int lag = static_cast<int>(std::sqrt(dx * dx + dy * dy));
      if (lag >= variogram_lags) continue;
      VariogramBin& bin = windows[dy > dx ? 1 : 0][lag];
      bin.pairs += 1;
      bin.semivariance += (0.5 * std::pow(residuals[i] - residuals[j], 2) - bin.semivariance) / bin.pairs;
    }
  }
  return windows;
}

double misfit(const Variogram& bins, double sill, double range) {
  double total = 0;
  for (int lag = 0; lag < variogram_lags; ++lag) {
    if (bins[lag].pairs == 0) continue;
    const double h = std::min((lag + 0.5) / range, 1.0);
    total += bins[lag].pairs * std::pow(bins[lag].semivariance / sill - (1.5 * h - 0.5 * h * h * h), 2);
  }
  return total;
}

/// No range that the variogram spans fits better, on a grid of 0.05 mm, nor does one a micron to either side.
void expect_least_misfit(const Variogram& bins, double sill, double range) {
  int last = variogram_lags - 1;
  while (bins[last].pairs == 0) --last;
  const double longest = last + 0.5;
  ASSERT_GT(range, 0);
  ASSERT_LE(range, longest);
  double least = std::min(misfit(bins, sill, range - 1e-3), misfit(bins, sill, std::min(range + 1e-3, longest)));
  for (int step = 1; step <= 20 * longest; ++step) least = std::min(least, misfit(bins, sill, step / 20.0));
  EXPECT_LE(misfit(bins, sill, range), least * (1 + 1e-12)) << "range " << range;
}

void expect_plain_result(const Structures& found, const Batch& batch, Index i) {
  const PointSet& set = batch.sets[i];
  SCOPED_TRACE(testing::Message() << "set " << i << " of " << batch.sets.size() << ", n = " << set.size());
  const Structure& structure = found.structures[i];
  ASSERT_EQ(structure.status, Status::ok);
  std::vector<double> residuals = trend_residuals(set.points);
  double sill = 0;
  for (const double residual : residuals) sill += residual * residual / set.size();
  residuals.resize(found.residuals.columns);
  EXPECT_LT(relative_error(found.residuals.row(i), residuals), 1e-9);
  EXPECT_NEAR(structure.sill, sill, 1e-9 * sill);

  const auto windows = plain_variograms(set.points, residuals);
  for (int window = 0; window < 2; ++window) {
    for (int lag = 0; lag < variogram_lags; ++lag) {
      const VariogramBin bin = found.variograms[(2 * i + window) * variogram_lags + lag];
      ASSERT_EQ(bin.pairs, windows[window][lag].pairs) << "window " << window << ", lag " << lag;
      // Sums are in fixed point, whose unit is 1.3e-9 of the sill at 300 points.
      ASSERT_NEAR(bin.semivariance, windows[window][lag].semivariance, 2e-9 * sill) << "lag " << lag;
    }
    expect_least_misfit(windows[window], sill, window == 0 ? structure.range_x : structure.range_y);
  }
}

void expect_plain_results(const Executor& executor, const Batch& batch) {
  const Structures found = structures_of(executor, batch);
  for (Index i = 0; i < std::ssize(batch.sets); ++i) expect_plain_result(found, batch, i);
}

TEST_P(StructureAnalysis, EqualsAPlainLoopAtEverySize) {
  for (const int n : small_sizes()) {
    if (n > 6) expect_plain_results(executor(), {{scattered(n, 1)}});
  }
  for (const int n : large_sizes()) expect_plain_results(executor(), {{scattered(n, 2)}});
}

TEST_P(StructureAnalysis, TakesMixedSizesInOneBatch) {
  expect_plain_results(executor(), {scattered({141, 9, 128, 53, 97, 33, 300, 16, 140}, 3), 310});
}

TEST_P(StructureAnalysis, TakesAnyNumberOfSets) {
  for (const int count : {0, 1, 3, 9, 35}) expect_plain_results(executor(), {scattered(std::vector(count, 25), 4), 25});
}

// A grid puts distances on the edges of bins, and directions on the edge between the windows.
TEST_P(StructureAnalysis, BinsWholeDistancesUpwardsAndDiagonalsWithX) {
  PointSet grid = scattered(144, 5);
  for (int i = 0; i < grid.size(); ++i) grid.points[i] = {3.0 * (i % 12), std::floor(i / 12.0) * 4, grid.points[i].z};
  expect_plain_results(executor(), {{grid}});
}

TEST_P(StructureAnalysis, LeavesOutPairsBeyondTheLastBin) {
  PointSet wide = scattered(120, 6);
  for (Point& point : wide.points) point = {6 * point.x, 6 * point.y, point.z};
  expect_plain_results(executor(), {{wide}});
}

TEST_P(StructureAnalysis, GivesABadSetItsStatusAndZerosAndSparesTheRest) {
  Batch batch;
  std::vector<Status> statuses;
  const auto spoil = [&](Status status, int size, auto change) {
    PointSet set = scattered(size, 7);
    for (Point& point : set.points) change(point);
    batch.sets.insert(batch.sets.end(), {set, scattered(40, statuses.size())});
    statuses.push_back(status);
  };
  spoil(Status::too_few_points, 0, [](Point&) {});
  spoil(Status::too_few_points, 6, [](Point&) {});
  spoil(Status::not_finite, 40, [](Point& p) { p.z = p.x > 30 ? not_a_number : p.z; });
  spoil(Status::not_finite, 40, [](Point& p) { p.y = p.x > 30 ? HUGE_VAL : p.y; });
  spoil(Status::collinear_points, 40, [](Point& p) { p.y = 2 * p.x + 1; });
  spoil(Status::collinear_points, 40, [](Point& p) { p.x = p.y = 4; });
  spoil(Status::no_trend, 40, [](Point& p) { p = {50 * std::cos(p.x), 40 * std::sin(p.x), p.z}; });
  spoil(Status::flat, 40, [](Point& p) { p.z = 0; });
  spoil(Status::flat, 40, [](Point& p) { p.z = 7 + p.x - 0.01 * p.x * p.y; });
  spoil(Status::no_pairs, 12, [](Point& p) { p = {1e3 * p.x, 1e3 * p.y, p.z}; });

  const Structures found = structures_of(executor(), batch);
  for (Index i = 0; i < std::ssize(statuses); ++i) {
    SCOPED_TRACE(i);
    const Structure& bad = found.structures[2 * i];
    EXPECT_EQ(bad.status, statuses[i]);
    EXPECT_EQ(largest_magnitude(std::array{bad.sill, bad.range_x, bad.range_y}), 0);
    EXPECT_EQ(largest_magnitude(found.residuals.row(2 * i)), 0);
    const auto bins = std::span(found.variograms).subspan(4 * i * variogram_lags, Index{2} * variogram_lags);
    EXPECT_TRUE(std::ranges::all_of(bins, [](VariogramBin bin) { return bin.pairs == 0 && bin.semivariance == 0; }));
    expect_plain_result(found, batch, 2 * i + 1);
  }
}

TEST_P(StructureAnalysis, Sanitize) { expect_plain_results(executor(), {scattered({141, 9, 53, 245, 128}, 8)}); }

}  // namespace
}  // namespace facewright::test
