#include "host/kriging/kriged_face.hpp"

#include <gtest/gtest.h>

#include "host/geometry/shapes.hpp"
#include "host/kriging/rose.hpp"
#include "host/seal/pooled_variograms.hpp"
#include "tests/support/datasets.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

class ThesisFace : public testing::Test {
 protected:
  ThesisFace() {
    population.add("0002", thesis_face("0002-raw"));
    face = inspect_face(executor, population);
  }

  static std::vector<double> heights_of(std::span<const Point> points) {
    std::vector<double> heights(points.size());
    std::ranges::transform(points, heights.begin(), &Point::z);
    return heights;
  }

  Executor executor{{.device = Device::cpu}};
  Population population;
  Inspection face;
};

TEST_F(ThesisFace, IsRebuiltAtItsPointsByTrendPlaneAndModes) {
  const std::vector<Point> points = all_points(face.sparsed);
  EXPECT_LT(largest_difference(krige_face(face, points).sum(), heights_of(points)), 1e-9);
}

TEST_F(ThesisFace, HasTheTrendThatLeftItsResiduals) {
  const std::vector<Point> points = all_points(face.oriented);
  std::vector<double> rebuilt = krige_face(face, points).trend;
  std::ranges::transform(rebuilt, face.residuals, rebuilt.begin(), std::plus());
  EXPECT_LT(largest_difference(rebuilt, heights_of(points)), 1e-9);
}

TEST_F(ThesisFace, HasModesThatFollowTheFormulaBetweenItsPoints) {
  const std::vector<Point> sites = all_points(face.sparsed);
  const std::vector<double> trend = krige_face(face, sites).trend;
  const Point place{12, -7, 0};
  std::vector<double> expected;
  for (Index mode = 0; mode < face.eigenvectors.rows; ++mode) {
    double on_variogram = 0, on_residuals = 0;
    for (Index i = 0; i < std::ssize(sites); ++i) {
      const double h =
          std::min(std::hypot((place.x - sites[i].x) / face.ranges.x, (place.y - sites[i].y) / face.ranges.y), 1.0);
      on_variogram += face.eigenvectors(mode, i) * face.measures.sill * (1.5 * h - 0.5 * h * h * h);
      on_residuals += face.eigenvectors(mode, i) * (sites[i].z - trend[i]);
    }
    expected.push_back(face.eigenvalues[mode] * on_variogram * on_residuals);
  }
  EXPECT_LT(relative_error(krige_face(face, {&place, 1}).modes.values, expected), 1e-9);
}

TEST_F(ThesisFace, GetsTheSameRangesFromItsBinsAsFromItsPoints) {
  EXPECT_NEAR(fitted_range(face.variograms[0].bins, face.measures.sill), face.measures.range_x, 1e-6);
  EXPECT_NEAR(fitted_range(face.variograms[1].bins, face.measures.sill), face.measures.range_y, 1e-6);
  EXPECT_EQ(fitted_range({}, 1), 0);
}

TEST_F(ThesisFace, PooledWithItselfHasTwiceThePairsAndTheSameVariogram) {
  population.add("too few points", {{{1, 2, 3}}, {}});
  const PooledVariograms pool = pool_variograms(executor, population, std::array<Index, 3>{0, 1, 0}, {});
  EXPECT_EQ(pool.faces, 2);
  EXPECT_DOUBLE_EQ(pool.sill, face.measures.sill);
  for (std::size_t k = 0; k < face.variograms.size(); ++k) {
    const VariogramBin alone = face.variograms[k].bins[30], pooled = pool.variograms.at(k).bins[30];
    EXPECT_EQ(pooled.pairs, 2 * alone.pairs);
    EXPECT_NEAR(pooled.semivariance, alone.semivariance, 1e-9);
  }
}

TEST(Rose, PutsAPairInThePetalNearestItsDirection) {
  for (int degrees = -175; degrees < 180; degrees += 10) {
    const double angle = degrees * std::numbers::pi / 180;
    const std::array<Point, 2> pair = {{{1, 2, 0}, {1 + 7.5 * std::cos(angle), 2 + 7.5 * std::sin(angle), 0}}};
    for (const DirectionalVariogram& petal : rose_variograms(pair, std::array{1.0, 5.0})) {
      const bool is_nearest = std::abs(std::remainder(degrees - petal.direction, 180)) < 10;
      EXPECT_EQ(petal.bins[7].semivariance, is_nearest ? 8 : 0) << degrees;
    }
  }
}

}  // namespace
}  // namespace facewright::test
