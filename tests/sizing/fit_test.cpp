// Each person's fit, against an independent alignment; and what is made of it for groups.
#include <gmock/gmock.h>

#include <numeric>

#include "facewright/assignment.hpp"
#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "host/sizing/bootstrap.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

using testing::HasSubstr;

FW_BACKEND_SUITE(MaskOffsets);

SizingOptions on_form(SizingOptions options = {}) {
  options.features = {FeatureSet::form};
  return quick(options);
}

/// Clockwise from +x, as seen from +z.
std::vector<Point> ring(double radius, double saddle) {
  std::vector<Point> line(fit_points);
  for (int i = 0; i < fit_points; ++i) {
    const double angle = -2 * std::numbers::pi * i / fit_points;
    line[i] = {radius * std::cos(angle), radius * std::sin(angle), saddle * std::cos(2 * angle)};
  }
  return line;
}

// By symmetry the best alignment of these rings is none at all, so the offsets are known.
TEST_P(MaskOffsets, AreThoseOfALargerAndMoreSaddledRing) {
  Dice dice(1);
  const auto person = upload(executor(), flattened(ring(50, 0)));
  const kernels::RowSource rows = kernels::held_rows(person.data(), Index{3} * fit_points, {{0, 1}});
  const Targets mask(executor(), in_random_pose({ring(52, 3)}, dice).seal);
  const auto choices = mask.choose(rows, {});
  const auto by_point = download(executor(), mask.offsets(rows, choices.data(), Targets::Detail::by_point));
  for (int i = 0; i < fit_points; ++i) {
    EXPECT_NEAR(by_point[i].outward, 2, 1e-9);
    EXPECT_NEAR(by_point[i].off_face, ring(52, 3)[i].z, 1e-9);
  }
  // Steps from the bridge: 4, 14 and 38% of 64 are 2.56, 8.96 and 24.32.
  const std::array<std::pair<int, int>, region_count> steps = {{{0, 2}, {3, 8}, {9, 24}, {25, 32}}};
  const auto by_region = download(executor(), mask.offsets(rows, choices.data(), Targets::Detail::by_region));
  for (int region = 0; region < region_count; ++region) {
    double total = 0, count = 0;
    for (int step = steps[region].first; step <= steps[region].second; ++step) {
      const int sides = step % 32 == 0 ? 1 : 2;
      total += sides * ring(52, 3)[step].z;
      count += sides;
    }
    EXPECT_NEAR(by_region[region].off_face, total / count, 1e-9);
    EXPECT_NEAR(by_region[region].outward, 2, 1e-9);
  }
}

TEST_P(MaskOffsets, AMaskWithinBothLimitsComesBeforeOneOfLessMismatch) {
  std::vector<std::vector<Point>> masks = {ring(53, 0), ring(50, 0), ring(52, 0)};
  masks[1][16].z += 8;
  const auto person = upload(executor(), flattened(ring(50, 0)));
  const auto choose = [&](const FitLimits& limits, const int* firsts = nullptr) {
    const kernels::RowSource rows = kernels::held_rows(person.data(), Index{3} * fit_points, {{0, 1}});
    const kernels::Choice choice = download(executor(), Targets(executor(), masks).choose(rows, limits, firsts))[0];
    return std::tuple(choice.first, choice.second, choice.fits, choice.any_fits);
  };
  EXPECT_EQ(choose({}), std::tuple(1, 2, true, true));
  EXPECT_EQ(choose({.max_gap = 5}), std::tuple(2, 0, true, true));
  EXPECT_EQ(choose({.tolerance = 1.5, .max_gap = 5}), std::tuple(1, 2, false, false));
  EXPECT_EQ(choose({.tolerance = 2.5}, upload(executor(), std::vector{0}).data()), std::tuple(0, 1, false, true));
}

TEST(Fit, FiguresAreTheWeightedTalliesOfThePeople) {
  const Population population = simulated({.count = 200});
  Survey survey{.groupings = {{"parity", {"even", "odd"}}}};
  for (int i = 0; i < 200; ++i) {
    survey.weights.push_back(i % 7);
    survey.groupings[0].groups.push_back(i % 2);
  }
  const Sizing sizing = size_population(cpu(), population, on_form({.tolerance = 2.6}), survey);
  const auto odd_mean = [&](auto figure) {
    double total = 0, weights = 0;
    for (const SizedFace& face : sizing.faces) {
      const double weight = face.face % 2 == 1 ? survey.weights[face.face] : 0;
      total += weight * figure(face);
      weights += weight;
    }
    return total / weights;
  };
  const GroupFit& odd = sizing.groups.at(1);
  EXPECT_EQ(odd.value, "odd");
  EXPECT_EQ(odd.faces, 100);
  EXPECT_NEAR(odd.fit.mean_mismatch, odd_mean([](const SizedFace& face) { return face.mismatch; }), 1e-9);
  EXPECT_NEAR(odd.fitted.percent, odd_mean([](const SizedFace& face) { return face.mismatch <= 2.6 ? 100 : 0; }), 1e-9);
  EXPECT_NEAR(odd.fit.percent_within(3), odd_mean([](const SizedFace& face) { return face.mismatch <= 3 ? 100 : 0; }),
              1e-9);
  EXPECT_NEAR(odd.tariffs[2].percent, odd_mean([](const SizedFace& face) { return face.size == 2 ? 100 : 0; }), 1e-9);
  EXPECT_EQ(sizing.everyone.custom,
            std::ranges::count_if(sizing.faces, [](const SizedFace& face) { return face.mismatch > 2.6; }));
}

TEST(Fit, AWeightCountsAsThatManyCopies) {
  const Population population = simulated({.count = 60});
  Population copies;
  Survey survey;
  for (const Face& face : population.faces) {
    survey.weights.push_back(static_cast<double>(survey.weights.size() % 4));
    for (int copy = 0; copy < survey.weights.back(); ++copy)
      copies.add(face.id + std::to_string(copy), area_of(population, face));
  }
  const Sizing weighted = size_population(cpu(), population, on_form(), survey),
               copied = size_population(cpu(), copies, on_form());
  EXPECT_NEAR(weighted.ranges.x, copied.ranges.x, 1e-9);
  EXPECT_NEAR(weighted.candidates[0].clustering.partition_coefficient,
              copied.candidates[0].clustering.partition_coefficient, 1e-7);
  EXPECT_NEAR(weighted.candidates[0].clustering.xie_beni, copied.candidates[0].clustering.xie_beni, 1e-7);
  for (int k = 0; k < 3; ++k) {
    EXPECT_LT(largest_distance(weighted.sizes[k].prototype.seal, copied.sizes[k].prototype.seal), 1e-6);
    EXPECT_NEAR(weighted.sizes[k].tariff_percent, copied.sizes[k].tariff_percent, 1e-9);
  }
  EXPECT_GT(largest_distance(weighted.sizes[0].prototype.seal,
                             size_population(cpu(), population, on_form()).sizes[0].prototype.seal),
            0.1);
}

TEST(Fit, AFaceWithNoWeightIsSetAsideAndAnExcludedOneIsLeftOut) {
  Survey survey{.weights = std::vector<double>(20, 1), .excluded = std::vector<bool>(20)};
  survey.weights[3] = not_a_number;
  survey.excluded[5] = true;
  const Population population = simulated({.count = 20});
  const Sizing sizing = size_population(cpu(), population, on_form(), survey);
  EXPECT_EQ(sizing.faces.size(), 18);
  ASSERT_EQ(sizing.rejected.size(), 1);
  EXPECT_EQ(sizing.rejected[0].face, population.faces[3].id);
  EXPECT_THAT(sizing.rejected[0].reason, HasSubstr("weight"));
  survey.weights.pop_back();
  EXPECT_THROW(size_population(cpu(), population, on_form(), survey), OptionError);
}

TEST(Fit, SaysWhenWeightsLeaveTooFewFaces) {
  const Survey survey{.weights = std::vector<double>(20, 0)};
  EXPECT_THAT([&] { size_population(cpu(), simulated({.count = 20}), on_form(), survey); },
              testing::ThrowsMessage<InputError>(HasSubstr("20 with a survey weight of 0")));
}

// With one size and a fold for each face, the held-out prototype is the mean of the others. A face lies n/(n - 1)
// times as far from that as from the mean of all.
TEST(Fit, HeldOutFacesHaveNoSayInTheirPrototype) {
  SizingOptions options = on_form({.folds = 10});
  options.clustering.clusters = 1;
  const GroupFit everyone = size_population(cpu(), simulated({.count = 10}), options).everyone;
  ASSERT_TRUE(everyone.held_out);
  EXPECT_NEAR(everyone.held_out->mean_mismatch / everyone.fit.mean_mismatch, 10.0 / 9, 0.002);
  options.folds = 0;
  EXPECT_FALSE(size_population(cpu(), simulated({.count = 10}), options).everyone.held_out);
}

TEST(Fit, ABadlyServedGroupShows) {
  const Population adults = simulated({.count = 220});
  Population population;
  Survey survey{.groupings = {{"age", {"adult", "youth"}}}};
  for (const Face& face : adults.faces) {
    const bool is_youth = population.faces.size() >= 200;
    const double narrowing = is_youth ? 0.8 : 1;
    population.add(face.id, with_each_point(inspect(cpu(), area_of(adults, face)).oriented,
                                            [&](Point p) { return Point{p.x, narrowing * p.y, p.z}; }));
    survey.groupings[0].groups.push_back(is_youth ? 1 : 0);
  }
  const Sizing sizing = size_population(cpu(), population, on_form(), survey);
  EXPECT_FALSE(sizing.groups[0].badly_served);
  EXPECT_TRUE(sizing.groups[1].badly_served);
  EXPECT_THAT(sizing.notes, testing::Contains(HasSubstr("youth")));
}

// The variance of a weighted share is Σ w²(y - p)² / (Σ w)², to first order.
TEST(Bootstrap, IntervalsHaveTheWidthThatTheoryGives) {
  for (const int count : {500, 50'000}) {
    Dice dice(2);
    std::vector<Respondent> people(count);
    for (Respondent& person : people) person = {dice.uniform(0.1, 5), dice.uniform(0, 1) < 0.3 ? 0 : 1, true};
    const Shares shares = bootstrap_shares(cpu().workers(), people, 2, 1);
    const Share tariff = shares.tariffs[0];
    double squares = 0, total = 0;
    for (const Respondent& person : people) {
      squares += std::pow(person.weight * ((person.size == 0 ? 100 : 0) - tariff.percent), 2);
      total += person.weight;
    }
    const double margin = 1.96 * std::sqrt(squares) / total;
    EXPECT_NEAR(tariff.low, tariff.percent - margin, 0.15 * margin);
    EXPECT_NEAR(tariff.high, tariff.percent + margin, 0.15 * margin);
    EXPECT_EQ(bootstrap_shares(cpu({.threads = 1}).workers(), people, 2, 1).tariffs[0].low, tariff.low);
  }
}

// The exact 95% interval for 0 of 10 is 0 to 30.85% (Clopper and Pearson 1934).
TEST(Bootstrap, AFewPeopleWhoAreAllAlikeProveLittle) {
  const auto fitted = [](int count, bool fits) {
    return bootstrap_shares(cpu().workers(), std::vector<Respondent>(count, {3, 0, fits}), 1, 1).fitted;
  };
  EXPECT_NEAR(fitted(1, false).high, 97.5, 1e-9);
  EXPECT_NEAR(fitted(10, false).high, 30.85, 0.01);
  EXPECT_NEAR(fitted(10, true).low, 69.15, 0.01);
}

// With two doses, Firth's estimate adds a half to each cell of the table (Heinze and Schemper 2002).
TEST(Tolerance, IsWhereFirthsCurveCrossesAHalf) {
  std::vector<FitTest> tests(40);
  for (int i = 0; i < 20; ++i) {
    tests[i] = {2, true};
    tests[20 + i] = {5, i < 6};
  }
  const ToleranceEstimate estimate = estimate_tolerance(tests);
  const double low_odds = std::log(20.5 / 0.5), high_odds = std::log(6.5 / 14.5);
  EXPECT_NEAR(estimate.tolerance.value_or(0), 2 + 3 * low_odds / (low_odds - high_odds), 1e-6);
  EXPECT_NEAR(estimate.concordance, (20 + 0.5 * 6) / 26, 1e-12);
}

TEST(Tolerance, IntervalsCoverThePlantedValue) {
  Dice dice(3);
  int covered = 0;
  for (int survey = 0; survey < 300; ++survey) {
    std::vector<FitTest> tests(200);
    for (FitTest& test : tests) {
      test.mismatch = dice.uniform(1, 6);
      test.passed = dice.uniform(0, 1) < 1 / (1 + std::exp(2 * (test.mismatch - 3.2)));
    }
    const ToleranceEstimate estimate = estimate_tolerance(tests);
    covered += estimate.low < 3.2 && 3.2 < estimate.high ? 1 : 0;
  }
  EXPECT_NEAR(covered, 285, 12);
}

TEST(Tolerance, IsNotInventedWhereTheTestsShowNone) {
  const auto failure = [](auto passes) {
    std::vector<FitTest> tests(400);
    for (int i = 0; i < 400; ++i) tests[i] = {1 + 0.01 * i, passes(i)};
    const ToleranceEstimate estimate = estimate_tolerance(tests);
    EXPECT_EQ(estimate.tolerance.has_value(), estimate.failure.empty());
    return estimate.failure;
  };
  EXPECT_EQ(failure([](int i) { return i < 250; }), "");
  EXPECT_EQ(failure([](int /*i*/) { return true; }), "400 of 400 passed");
  EXPECT_THAT(failure([](int i) { return i % 2 == 0; }), HasSubstr("chance"));
  EXPECT_THAT(failure([](int i) { return i > 250; }), HasSubstr("chance"));
  EXPECT_THAT(failure([](int i) { return i < 200 || i % 6 != 0; }), HasSubstr("through a half"));
}

TEST(Seating, AFacesOwnLineLiesOnItsSkinAndADentShowsWithItsSign) {
  const Mesh scan = MadeUpHead{}.mesh();
  const FaceLandmarks landmarks = MadeUpHead{}.landmarks();
  const SealArea drawn = draw_seal(cpu(), scan, landmarks).area;
  for (const bool mirror : {false, true}) {
    const SealArea own = inspect(cpu(), drawn, {.mirror = mirror}).oriented;
    EXPECT_LT(skin_gap(cpu(), scan, landmarks, drawn, own, {.mirror = mirror}).rms, 0.05);
    const auto dented = [&](double lift) {
      SealArea mask = own;
      for (int i = -4; i <= 4; ++i) mask.seal[40 + i].z += lift * (1 - i * i / 25.0);
      return skin_gap(cpu(), scan, landmarks, drawn, mask, {.mirror = mirror});
    };
    EXPECT_GT(dented(3).widest, -2 * dented(3).deepest);
    EXPECT_GT(-dented(-3).deepest, 2 * dented(-3).widest);
    EXPECT_NEAR(dented(3).widest, 2, 1);
  }
}

}  // namespace
}  // namespace facewright::test
