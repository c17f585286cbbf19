#include "facewright/geostatistics.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <numbers>
#include <random>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Geostatistics);
using Meuse = SharedDataTest;
using enum VariogramShape;

std::vector<Point> rolling_field(int count, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(0, 100);
  std::vector<Point> points(count);
  for (auto& [x, y, z] : points) {
    x = uniform(random);
    y = uniform(random);
    z = std::sin(x / 9) * std::cos(y / 14) + uniform(random) / 300;
  }
  return points;
}

/// The textbook's system in γ, by Gauss-Jordan elimination with pivoting. Gives the estimate and its variance.
std::array<double, 2> textbook_kriging(std::span<const Point> points, const VariogramModel& model, Drift drift,
                                       Point place) {
  const std::size_t n = points.size(), order = n + (drift == Drift::linear ? 3 : 1);
  const double sign = model.shape == thin_plate ? -1 : 1;
  std::vector rows(order, std::vector<long double>(order + 1));
  const auto terms_of = [&](const Point& at) {
    std::vector<long double> terms(n);
    for (std::size_t j = 0; j < n; ++j) terms[j] = sign * semivariance(model, at.x - points[j].x, at.y - points[j].y);
    terms.insert(terms.end(), {1, at.x, at.y});
    return terms;
  };
  const std::vector<long double> right = terms_of(place);
  for (std::size_t i = 0; i < n; ++i) {
    const std::vector<long double> terms = terms_of(points[i]);
    for (std::size_t j = 0; j < order; ++j) rows[i][j] = rows[j][i] = terms[j];
  }
  for (std::size_t i = 0; i < order; ++i) rows[i][order] = right[i];
  for (std::size_t k = 0; k < order; ++k) {
    std::swap(rows[k], *std::ranges::max_element(std::span(rows).subspan(k), {},
                                                 [&](const auto& row) { return std::abs(row[k]); }));
    for (std::size_t i = 0; i < order; ++i) {
      const long double factor = i == k ? 0 : rows[i][k] / rows[k][k];
      for (std::size_t j = k; j <= order; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  std::array<double, 2> found{};
  for (std::size_t i = 0; i < order; ++i) {
    found[0] += static_cast<double>(i < n ? rows[i][order] / rows[i][i] * points[i].z : 0);
    found[1] += static_cast<double>(rows[i][order] / rows[i][i] * right[i]);
  }
  return found;
}

void expect_textbook(std::vector<Point> points, const VariogramModel& model, const KrigingOptions& options, Point place,
                     const Predictions& found, std::size_t row) {
  if (const int neighbours = options.neighbours.value_or(0); neighbours > 0) {
    const VariogramModel metric{linear, 0, 1, model.ranges, model.angle};
    std::ranges::sort(points, {},
                      [&](const Point& point) { return semivariance(metric, point.x - place.x, point.y - place.y); });
    points.resize(neighbours);
  }
  const auto [estimate, variance] = textbook_kriging(points, model, options.drift.value_or(Drift::constant), place);
  EXPECT_NEAR(found.estimates[row], estimate, 1e-8) << name(model.shape) << " " << points.size();
  EXPECT_NEAR(found.variances[row] / variance, 1, 1e-8) << name(model.shape) << " " << points.size();
}

TEST_P(Geostatistics, EqualsTheTextbookUnderEveryModelDriftAndNeighbourhood) {
  const std::vector<Point> points = rolling_field(70, 1), places = {{31, 47, 0}, {99, 2, 0}, {-150, 180, 0}};
  for (const VariogramShape shape : {spherical, exponential, gaussian, linear, thin_plate}) {
    const VariogramModel model{shape, shape == exponential ? 0 : 0.05, 0.7, {45, 25}, 33};
    const Drift drift = shape == spherical || shape == thin_plate ? Drift::linear : Drift::constant;
    for (const int neighbours : {every_point, 9}) {
      const KrigingOptions options{.drift = drift, .neighbours = neighbours};
      const Kriging kriging(executor(), points, model, options);
      const Predictions found = kriging.predict(places);
      for (std::size_t i = 0; i < places.size(); ++i) expect_textbook(points, model, options, places[i], found, i);
      if (shape == spherical || shape == linear)
        expect_textbook({points.begin() + 1, points.end()}, model, options, points[0], kriging.leave_one_out(), 0);
    }
  }
}

TEST_P(Geostatistics, VariogramsEqualALoopOverPairs) {
  const std::vector<Point> points = rolling_field(200, 2);
  for (const ExperimentalVariogram& found :
       experimental_variograms(executor(), points, {30.0, 5, {{10, 50}, {170, 45}}})) {
    std::array<Lag, 5> sums{};
    for (const Point& a : points) {
      for (const Point& b : std::span(points.data(), &a)) {
        const double distance = std::hypot(a.x - b.x, a.y - b.y),
                     angle = std::atan2(a.y - b.y, a.x - b.x) * 180 / std::numbers::pi;
        if (distance > 30 || std::abs(std::remainder(angle - found.window.direction, 180)) > found.window.width / 2)
          continue;
        Lag& lag = sums.at(static_cast<int>(distance / 6));
        lag = {lag.pairs + 1, lag.distance + distance, lag.semivariance + std::pow(a.z - b.z, 2) / 2};
      }
    }
    ASSERT_EQ(found.lags.size(), 5);
    for (int k = 0; k < 5; ++k) {
      const auto pairs = static_cast<double>(sums.at(k).pairs);
      EXPECT_EQ(found.lags[k].pairs, sums.at(k).pairs);
      EXPECT_NEAR(found.lags[k].distance, sums.at(k).distance / pairs, 1e-11);
      EXPECT_NEAR(found.lags[k].semivariance, sums.at(k).semivariance / pairs, 1e-13);
    }
  }
}

// Piccus et al. (1993), §3.2.5. A well's weight is the estimate when it alone has the value 1.
TEST_P(Geostatistics, GivesTheThesisItsWaterTable) {
  const auto krige = [&](double a, double b, double c) {
    return Kriging(executor(), std::array<Point, 3>{{{3, 4, a}, {6.3, 3.4, b}, {2, 1.3, c}}}, {linear, 0, 4})
        .predict(std::array{Point{3, 3, 0}});
  };
  EXPECT_NEAR(krige(1, 0, 0).estimates[0], 0.6039, 5e-5);
  EXPECT_NEAR(krige(0, 1, 0).estimates[0], 0.0868, 5e-5);
  EXPECT_NEAR(krige(0, 0, 1).estimates[0], 0.3093, 5e-5);
  EXPECT_NEAR(krige(120, 103, 142).estimates[0], 125.33, 0.005);
  EXPECT_NEAR(krige(120, 103, 142).variances[0], 5.283, 0.0005);
}

// §3.4.2.2
TEST_P(Geostatistics, GivesTheThesisItsBendingModes) {
  const std::vector<Point> points = {{2, 4, 7}, {3, 10, 2}, {-4, 7, 1}, {7, -2, -4}, {4, 1, 5}};
  const ModeSeries modes = surface_modes(executor(), points, {thin_plate}, TrendOrder::none).modes.leading;
  EXPECT_THAT(modes.values, testing::Pointwise(testing::DoubleNear(5e-6), {0.04324, 0.00931}));
  EXPECT_NEAR(energy_matrix(executor(), points, {thin_plate})(0, 4), -0.01736, 5e-6);
  const SurfaceParts parts =
      surface_parts(executor(), points, {thin_plate}, TrendOrder::none, modes, std::array{Point{5, 3, 0}});
  EXPECT_NEAR(parts.modes(0, 0), 0.19503, 5e-5);
  EXPECT_NEAR(parts.modes(1, 0), -16.3025, 5e-4);
  // The thesis adds rounded parts, and prints 4.9931. This figure is from a literal solve in NumPy.
  EXPECT_NEAR(parts.plane[0] + parts.modes(0, 0) + parts.modes(1, 0), 4.993162687, 1e-9);
}

TEST(ModelModes, RebuildTheDataUnderEveryModel) {
  const std::vector<Point> points = rolling_field(60, 3);
  for (const VariogramShape shape : {spherical, exponential, gaussian, linear, thin_plate}) {
    const VariogramModel model{shape, 0.02, 0.7, {45, 25}, 120};
    const ModeSeries modes = surface_modes(cpu(), points, model, TrendOrder::quadratic, {.all = true}).modes.leading;
    const SurfaceParts parts = surface_parts(cpu(), points, model, TrendOrder::quadratic, modes, points);
    for (int i = 0; i < 60; ++i) {
      double height = parts.trend[i] + parts.plane[i];
      for (int mode = 0; mode < 57; ++mode) height += parts.modes(mode, i);
      ASSERT_NEAR(height, points[i].z, 1e-9) << name(shape);
    }
  }
}

TEST(ModelModes, TheEggStudyGivesTheRatiosOfALiteralInverse) {
  const std::vector<Egg> eggs = egg_study(cpu());
  for (int egg = 0; const double ratio : {0.640, 0.929, 0.618, 0.365, 0.685})
    EXPECT_NEAR(eggs[++egg].eigenvalues[0] / eggs[0].eigenvalues[0], ratio, 0.0005);
}

TEST_P(Geostatistics, RefusesASmoothModelOnClosePointsUnlessItHasANugget) {
  std::vector<Point> grid;
  for (const double x : {0, 1, 2, 3}) {
    for (const double y : {0, 1, 2, 3}) grid.push_back({x, y, std::sin(5 * x + 3 * y)});
  }
  const std::array place{Point{1.4, 0.3, 0}};
  for (const int neighbours : {every_point, 12}) {
    const KrigingOptions options{.neighbours = neighbours};
    EXPECT_THAT(([&] { Kriging(executor(), grid, {gaussian, 0, 1, {100, 100}}, options).predict(place); }),
                testing::ThrowsMessage<OptionError>(testing::HasSubstr("Give it a nugget")));
  }
  const VariogramModel model{gaussian, 0.01, 1, {100, 100}};
  expect_textbook(grid, model, {}, place[0], Kriging(executor(), grid, model).predict(place), 0);
}

TEST(ScatteredPoints, ThatShareASiteMergeOrNeedANugget) {
  std::vector<Point> points = rolling_field(20, 4);
  const std::array places{Point{50, 50, 0}, points[2]};
  const Predictions alone = Kriging(cpu(), points, {linear}).predict(places);
  points.push_back(points[2]);
  EXPECT_EQ(Kriging(cpu(), points, {linear}).predict(places).estimates, alone.estimates);
  points.back().z += 1;
  EXPECT_THAT([&] { Kriging(cpu(), points, {linear}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("points 3 and 21")));
  const Predictions noisy = Kriging(cpu(), points, {linear, 0.1}).predict(places);
  points.back().x += 1e-10;
  EXPECT_NEAR(noisy.estimates[0], textbook_kriging(points, {linear, 0.1}, Drift::constant, places[0])[0], 1e-8);
  EXPECT_DOUBLE_EQ(noisy.estimates[1], points[2].z + 0.5);
}

TEST(VariogramModels, ReachNinetyFivePercentOfTheSillAtTheRange) {
  for (const VariogramShape shape : {exponential, gaussian})
    EXPECT_NEAR(semivariance({shape, 0.5, 2, {10, 4}, 90}, 0, 10), 0.5 + 2 * 0.950212931632136, 1e-14);
  EXPECT_NEAR(semivariance({exponential, 0, 1, {10, 4}, 90}, 2, 0), 1 - std::exp(-1.5), 1e-14);
  EXPECT_NEAR(semivariance({gaussian, 0, 1, {10, 4}, 90}, 2, 0), 1 - std::exp(-0.75), 1e-14);
}

TEST(VariogramModels, AreRecoveredFromTheirOwnRose) {
  for (const VariogramShape shape : {spherical, exponential, gaussian}) {
    const VariogramModel truth{shape, 0.2, 1.3, {40, 15}, 117};
    std::vector<ExperimentalVariogram> rose(9);
    for (int petal = 0; petal < 9; ++petal) {
      const double angle = petal * std::numbers::pi / 9;
      rose[petal].window = {20.0 * petal, 20};
      for (int lag = 2; lag < 60; lag += 4)
        rose[petal].lags.push_back({100, 1.0 * lag, semivariance(truth, lag * std::cos(angle), lag * std::sin(angle))});
    }
    const VariogramModel found = fit_variogram(rose, {.shape = shape, .anisotropic = true});
    EXPECT_THAT((std::array{found.nugget, found.sill, found.ranges.x, found.ranges.y, found.angle}),
                testing::Pointwise(testing::DoubleNear(1e-3), {0.2, 1.3, 40.0, 15.0, 117.0}));
  }
}

// The field's noise is uniform over a third, so its variance is 1/108.
TEST(VariogramModels, AThinPlateFindsTheNoise) {
  EXPECT_NEAR(find_structure(cpu(), rolling_field(500, 5), {thin_plate}).model.nugget * 108, 1, 0.3);
}

// A table of these pairs would take 10 GB.
TEST(ScatteredPoints, LargeVariogramCountsEveryPairInLittleMemory) {
  const auto found = experimental_variograms(cpu({.working_memory = 1 << 20}), rolling_field(50'000, 6), {150.0, 1});
  EXPECT_EQ(found[0].lags[0].pairs, Index{50'000} * 49'999 / 2);
}

TEST_F(Meuse, AgreesWithGstat) {
  std::ifstream file(data("reference/meuse.csv"));
  std::vector<Point> points;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::ranges::replace(line, ',', ' ');
    std::array<double, 6> fields{};
    for (std::istringstream words(line); double& field : fields) words >> field;
    points.push_back({fields[0], fields[1], std::log(fields[5])});
  }
  // gstat stops once the misfit changes little, which leaves its last digits open.
  const VariogramModel fitted = find_structure(cpu(), points).model;
  EXPECT_NEAR(fitted.nugget / 0.050662, 1, 1e-4);
  EXPECT_NEAR(fitted.sill / 0.590608, 1, 1e-4);
  EXPECT_NEAR(fitted.ranges.x / 897.02, 1, 1e-4);

  const auto krige = [&](Drift drift) {
    return Kriging(cpu(), points, {spherical, 0.05, 0.59, {897, 897}}, {drift})
        .predict(std::array{Point{179500, 331000, 0}});
  };
  EXPECT_NEAR(krige(Drift::constant).estimates[0], 5.847905589, 1e-9);
  EXPECT_NEAR(krige(Drift::constant).variances[0], 0.20545155, 1e-8);
  EXPECT_NEAR(krige(Drift::linear).estimates[0], 5.839908189, 1e-9);
  EXPECT_NEAR(krige(Drift::linear).variances[0], 0.20546058, 1e-8);
}

TEST(MovingNeighbourhoods, StayTameBetweenSurveyLines) {
  const auto field = [](double x, double y) { return std::sin(x / 30) + std::cos(y / 30); };
  test::Dice dice(1);
  std::vector<Point> points(6000), places(200);
  for (int i = 0; i < 6000; ++i) {
    const double x = dice.uniform(0, 100), y = 20 * (i % 6) + 0.02 * dice.normal();
    points[i] = {x, y, field(x, y) + 0.02 * dice.normal()};
  }
  for (Point& place : places) place = {dice.uniform(0, 100), dice.uniform(0, 100)};
  const auto worst_error = [&](std::optional<int> neighbours) {
    const VariogramModel model{.nugget = 4e-4, .sill = 1, .ranges = {300, 300}};
    const Predictions found =
        Kriging(test::cpu(), points, model, {.drift = Drift::linear, .neighbours = neighbours}).predict(places);
    double worst = 0;
    for (std::size_t i = 0; i < places.size(); ++i)
      worst = std::max(worst, std::abs(found.estimates[i] - field(places[i].x, places[i].y)));
    return worst;
  };
  EXPECT_GT(worst_error(usual_neighbours), 2);
  EXPECT_LT(worst_error({}), 0.3);
}

}  // namespace
}  // namespace facewright::test
