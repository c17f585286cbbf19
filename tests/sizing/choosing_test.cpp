// How many sizes, and where their prototypes go.
#include <gmock/gmock.h>

#include "facewright/assignment.hpp"
#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

using testing::HasSubstr;

FW_BACKEND_SUITE(CoverageOnDevice);

Sizing size_on_form(const Population& population, SizingOptions options, int sizes = 6) {
  options.features = {FeatureSet::form};
  options.clustering = {.clusters = sizes, .restarts = 8};
  return size_population(cpu(), population, options);
}

TEST(Sweep, EachStepIsTheSystemOfThatManySizes) {
  const Population population = simulated({.count = 120});
  const Sizing swept = size_on_form(population, {.sweep = SizeRange{2, 4}});
  const Sizing three = size_on_form(population, {}, 3), four = size_on_form(population, {}, 4);
  expect_same_sizing(swept, four, 0);
  ASSERT_EQ(swept.sweep.size(), 3);
  const SweepStep& step = swept.sweep[1];
  EXPECT_EQ(step.sizes, 3);
  EXPECT_EQ(step.fit.mean_mismatch, three.everyone.fit.mean_mismatch);
  EXPECT_EQ(step.held_out.value_or(FitFigures{}).mean_mismatch,
            three.everyone.held_out.value_or(FitFigures{1}).mean_mismatch);
  EXPECT_EQ(step.safety_factor, 120.0 / (3 * 5));

  Matrix flow(3, 4, Array<double>(12, 0));
  for (int i = 0; i < 120; ++i) ++flow(three.faces[i].size, four.faces[i].size);
  EXPECT_EQ(swept.sweep[2].flow.values, flow.values);
}

TEST(Sweep, ValidityIndicesFollowTheirDefinitions) {
  const Sizing sizing = size_population(cpu(), simulated({.count = 80}),
                                        quick({.features = {FeatureSet::length_width}, .sweep = SizeRange{3, 3}}));
  const Matrix& centres = sizing.model.centres;
  const auto squared = [&](int k, double length, double width) {
    return std::pow(centres(k, 0) - length, 2) + std::pow(centres(k, 1) - width, 2);
  };
  double objective = 0, partition = 0, closest = HUGE_VAL;
  for (int k = 0; k < 3; ++k) {
    closest = std::min(closest, squared((k + 1) % 3, centres(k, 0), centres(k, 1)));
    for (int i = 0; i < 80; ++i) {
      partition += std::pow(sizing.memberships(i, k), 2) / 80;
      objective += std::pow(sizing.memberships(i, k), 2) *
                   squared(k, sizing.faces[i].measures.length, sizing.faces[i].measures.width);
    }
  }
  EXPECT_NEAR(sizing.sweep[0].xie_beni, objective / (80 * closest), 1e-9);
  EXPECT_NEAR(sizing.sweep[0].partition_coefficient, partition, 1e-9);
}

TEST(Sweep, PicksTheFewestSizesThatAccommodateOrSaysThatNoneDoes) {
  const Population population = simulated({.count = 120});
  const Sizing met = size_on_form(population, {.tolerance = 3.5, .accommodate = 85, .folds = 0});
  EXPECT_TRUE(is_accommodated(met));
  EXPECT_GE(std::ranges::count(met.faces, true, &SizedFace::fits), 102);
  ASSERT_GT(met.sizes.size(), 1);
  for (int fewer = 1; fewer < std::ssize(met.sizes); ++fewer) {
    EXPECT_LT(std::ranges::count(size_on_form(population, {.tolerance = 3.5}, fewer).faces, true, &SizedFace::fits),
              102);
  }
  const Sizing unmet = size_on_form(population, {.tolerance = 2, .sweep = SizeRange{1, 3}, .accommodate = 99});
  EXPECT_FALSE(is_accommodated(unmet));
  EXPECT_THAT(describe_accommodation(unmet), HasSubstr("No system of 1 to 3 sizes"));
  EXPECT_THROW(size_on_form(population, {.accommodate = 95}), OptionError);
  EXPECT_THROW(size_on_form(population, {.tolerance = 3, .accommodate = 0.95}), OptionError);
}

TEST(Sweep, StopsWhereTheFacesRunOut) {
  const Sizing sizing = size_on_form(simulated({.count = 9}), {.sweep = SizeRange{3, 12}});
  EXPECT_EQ(sizing.sweep.back().sizes, 4);
  EXPECT_THAT(sizing.notes, testing::Contains(HasSubstr("stops short of 5 sizes")));
}

TEST(Coverage, LargeSystemsLeaveATenthFewerNewFacesUnfitted) {
  const Population training = simulated({.count = 2000, .spread = 1.3}),
                   arrivals = simulated({.count = 3000, .seed = 2, .spread = 1.3});
  const auto unfitted = [&](Objective objective) {
    return static_cast<double>(
        assign_sizes(cpu(), size_on_form(training, {.objective = objective, .folds = 0}), arrivals).everyone.custom);
  };
  EXPECT_LT(unfitted(Objective::coverage), 0.9 * unfitted(Objective::mean));
}

TEST_P(CoverageOnDevice, GivesTheCpusPrototypesWithWeights) {
  const Population population = simulated({.count = 24});
  const SizingOptions options = quick({.features = {FeatureSet::length_width},
                                       .objective = Objective::coverage,
                                       .tolerance = 2.5,
                                       .max_gap = 5,
                                       .folds = 0});
  Survey survey;
  for (int i = 0; i < 24; ++i) survey.weights.push_back(i % 5);
  expect_same_sizing(size_population(open({.working_memory = 500'000}), population, options, survey),
                     size_population(cpu(), population, options, survey), 1e-6);
}

}  // namespace
}  // namespace facewright::test
