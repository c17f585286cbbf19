#include "facewright/growth.hpp"

#include <gmock/gmock.h>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

namespace facewright {
namespace {

using testing::Contains;
using testing::HasSubstr;

double planted_growth(double age, Index column) { return (column % 2 == 0 ? -6 : 3) * std::exp(-age / 8); }

/// Two groups in turn, aged 0 to 50, with correlated noise. The second is offset in its first column.
GrowthSample growing_people(std::uint64_t seed, Index count, Index columns, double offset = 0) {
  test::Dice dice(seed);
  GrowthSample sample{Matrix(count, columns), {}, {"sex", {"F", "M"}}};
  for (Index person = 0; person < count; ++person) {
    sample.ages.push_back(dice.uniform(0, 50));
    sample.grouping.groups.push_back(static_cast<int>(person % 2));
    const double shared = dice.normal();
    for (Index j = 0; j < columns; ++j)
      sample.values(person, j) = planted_growth(sample.ages.back(), j) + 0.6 * shared + 0.8 * dice.normal();
    sample.values(person, 0) += person % 2 == 1 ? offset : 0;
  }
  return sample;
}

const TrajectoryPoint& point_at(const Trajectory& trajectory, double age) {
  return trajectory.points.at(std::ranges::find(trajectory.points, age, &AgeMean::age) - trajectory.points.begin());
}

double literal_weight(const Smoothness& smoothness, double offset) {
  const double deviation = smoothness.width / std::sqrt(6);
  return smoothness.kernel == AgeKernel::gaussian ? std::exp(-0.5 * std::pow(offset / deviation, 2))
                                                  : std::max(1 - std::abs(offset) / smoothness.width, 0.0);
}

/// Eqs. 7 and 9, for the first group.
struct LiteralMean {
  LiteralMean(const GrowthSample& sample, const Smoothness& smoothness, double t, Index column) {
    double total = 0;
    for (Index i = 0; i < sample.values.rows; i += 2) {
      const double weight = literal_weight(smoothness, sample.ages[i] - t);
      total += weight, age += weight * sample.ages[i], value += weight * sample.values(i, column);
    }
    age /= total, value /= total;
  }
  double age = 0, value = 0;
};

/// What resampling tends to, once the age is corrected.
double literal_error(const GrowthSample& sample, const Smoothness& smoothness, double t, Index column) {
  const LiteralMean at(sample, smoothness, t, column), before(sample, smoothness, t - 1, column),
      after(sample, smoothness, t + 1, column);
  const double slope = (after.value - before.value) / (after.age - before.age);
  double total = 0, squares = 0;
  for (Index i = 0; i < sample.values.rows; i += 2) {
    const double weight = literal_weight(smoothness, sample.ages[i] - t);
    total += weight;
    squares += std::pow(weight * (sample.values(i, column) - at.value - slope * (sample.ages[i] - at.age)), 2);
  }
  return std::sqrt(squares) / total;
}

TEST(Growth, FollowsThePapersEquationsWithEitherKernel) {
  const GrowthSample sample = growing_people(1, 400, 7);
  for (const AgeKernel kernel : {AgeKernel::triangular, AgeKernel::gaussian}) {
    const GrowthOptions options{{kernel, 20}, {10, 25, 40}, 10'000, 0};
    const Growth growth = find_growth(test::cpu(), sample, options);
    for (Index i = 0; i < 21; ++i) {
      const TrajectoryPoint& point = point_at(growth.trajectories[0], options.ages[i / 7]);
      const LiteralMean expected(sample, options.smoothness, point.t, i % 7);
      EXPECT_NEAR(expected.age, point.age, 1e-8);
      EXPECT_NEAR(expected.value, point.values[i % 7], 1e-10);
      EXPECT_NEAR(point.errors[i % 7] / literal_error(sample, options.smoothness, point.t, i % 7), 1, 0.035);
    }
  }
}

FW_BACKEND_SUITE(Resampling);

TEST_P(Resampling, SanitizeAndGiveTheSameRegionsAndTestsEverywhere) {
  const GrowthSample sample = growing_people(2, 61, 4, 0.4);
  const GrowthOptions options{{}, {20}, 67, 35};
  const Growth found = find_growth(executor(), sample, options),
               expected = find_growth(test::cpu({.threads = 1}), sample, options);
  const TrajectoryPoint &point = point_at(found.trajectories[1], 20), &wanted = point_at(expected.trajectories[1], 20);
  EXPECT_LT(test::relative_error(point.errors, wanted.errors), 1e-9);
  EXPECT_LT(test::largest_difference(point.correlations, wanted.correlations), 1e-9);
  EXPECT_EQ(found.distances[0].p_value, expected.distances[0].p_value);
  EXPECT_EQ(found.distances[0].by_age[3].p_value, expected.distances[0].by_age[3].p_value);
}

// The truth is what the same smoothing gives on the whole population, found here by quadrature.
TEST(Growth, LargeSimulationCoversTheTruth95TimesIn100) {
  GrowthSample population{Matrix(20'000, 2)};
  for (Index i = 0; i < population.values.rows; ++i) {
    population.ages.push_back((static_cast<double>(i) + 0.5) / 400);
    for (const Index j : {0, 1}) population.values(i, j) = planted_growth(population.ages.back(), j);
  }
  const GrowthNorms truth(population, {});
  const Executor executor = test::cpu();
  for (const Index people : {400, 80}) {
    double covered = 0, trials = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      const Growth growth = find_growth(executor, growing_people(seed, people, 2), {{}, {12, 25, 38}, 500, 0, seed});
      for (const Trajectory& trajectory : growth.trajectories) {
        for (const TrajectoryPoint& point : trajectory.points) {
          if (!point.is_marked) continue;
          const std::vector<double> wanted = truth.at("all", point.age).values;
          const double x = (point.values[0] - wanted[0]) / point.errors.at(0),
                       y = (point.values[1] - wanted[1]) / point.errors[1], r = point.correlations[0];
          covered += (x * x - 2 * r * x * y + y * y) / (1 - r * r) < point.radius * point.radius ? 1 : 0, ++trials;
        }
      }
    }
    RecordProperty("coverage_of_" + std::to_string(people), std::to_string(covered / trials));
    EXPECT_NEAR(covered / trials, 0.95, 0.02) << people;
  }
}

TEST(Growth, LargeSimulationRejectsATrueNullOneTimeIn20EvenWhenAgesDiffer) {
  const Executor executor = test::cpu();
  int rejections = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    GrowthSample sample = growing_people(seed, 150, 2);
    test::Dice dice(1000 + seed);
    for (Index i = 0; i < 150; ++i) sample.grouping.groups[i] = dice.uniform(-15, 65) < sample.ages[i] ? 1 : 0;
    rejections += find_growth(executor, sample, {{}, {}, 0, 199, seed}).distances.at(0).p_value <= 0.05 ? 1 : 0;
  }
  EXPECT_NEAR(rejections, 20, 12);
}

TEST(Growth, FindsAPlantedDifference) {
  const GroupDistance between =
      find_growth(test::cpu(), growing_people(5, 2000, 3, 1), {{}, {25}, 0, 999}).distances.at(0);
  EXPECT_EQ(between.p_value, 0.001);
  EXPECT_NEAR(std::ranges::find(between.by_age, 25, &AgeDistance::age)->distance, 1, 0.15);
}

TEST(Growth, CrossValidationLeavesEachPersonOut) {
  const GrowthSample sample = growing_people(6, 120, 1);
  const Growth growth = find_growth(test::cpu(), sample, {.resamples = 0, .permutations = 0});
  double squares = 0;
  for (Index own = 0; own < 120; ++own) {
    double total = 0, sum = 0;
    for (Index other = own % 2; other < 120; other += 2) {
      const double weight = other == own ? 0 : literal_weight({.width = 10}, sample.ages[other] - sample.ages[own]);
      total += weight, sum += weight * sample.values(other, 0);
    }
    squares += std::pow(sample.values(own, 0) - sum / total, 2);
  }
  EXPECT_NEAR(std::ranges::find(growth.trials, 10, &WidthTrial::width)->error, std::sqrt(squares / 120), 1e-10);
  EXPECT_LT(growth.suggested_width, 20);
}

TEST(Growth, AMeanOfVeryFewHasNoRegionAndSaysSo) {
  const Growth growth =
      find_growth(test::cpu(), growing_people(9, 6, 2), {.smoothness = {.width = 50}, .resamples = 100});
  EXPECT_TRUE(growth.trajectories[0].points.at(0).errors.empty());
  EXPECT_THAT(growth.notes, Contains(HasSubstr("too few people")));
}

TEST(Growth, RowOrderChangesNothing) {
  const GrowthSample sample = growing_people(7, 100, 1);
  GrowthSample reversed = sample;
  std::ranges::reverse(reversed.ages), std::ranges::reverse(reversed.values.values),
      std::ranges::reverse(reversed.grouping.groups);
  const GrowthOptions options{.resamples = 100, .permutations = 100};
  const Growth one = find_growth(test::cpu(), sample, options), other = find_growth(test::cpu(), reversed, options);
  EXPECT_EQ(point_at(one.trajectories[0], 20).errors, point_at(other.trajectories[0], 20).errors);
  EXPECT_EQ(one.distances[0].p_value, other.distances[0].p_value);
}

TEST(Growth, GapsLoneGroupsAndAgesOutOfReachAreNamedAndTheRestFinishes) {
  GrowthSample sample = growing_people(8, 200, 2);
  for (Index i = 0; i < 200; i += 2) sample.ages[i] += sample.ages[i] > 25 ? 30 : 0;
  sample.grouping.values.emplace_back("X");
  sample.grouping.groups[1] = 2;
  const Growth growth = find_growth(test::cpu(), sample, {{}, {2, 15, 40}, 100, 100});
  EXPECT_THAT(growth.trajectories[0].refused, testing::ElementsAre(2, 40));
  EXPECT_THAT(growth.trajectories[1].refused, testing::ElementsAre(2));
  EXPECT_THAT(growth.trajectories[2].fault, HasSubstr("only one person"));
  EXPECT_THAT(growth.notes, Contains(HasSubstr("a gap wider than the kernel")));
  EXPECT_THAT(growth.notes, Contains(HasSubstr("a narrower one reaches further")));
  EXPECT_EQ(growth.distances.size(), 1);
  EXPECT_THROW(find_growth(test::cpu(), sample, {{}, {99}}), OptionError);
  sample.values(3, 1) = NAN;
  EXPECT_THROW(find_growth(test::cpu(), sample), InputError);
}

}  // namespace
}  // namespace facewright
