// New faces against a system, and against a library of plugs.
#include "facewright/assignment.hpp"

#include <gmock/gmock.h>

#include "host/seal/prepared_face.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Assigning);

auto results_of(const Sizing& sizing, Index row) {
  const SizedFace& face = sizing.faces[row];
  return std::tuple(face.size, face.second_size, face.mismatch, face.max_gap, face.second_mismatch,
                    face.offsets[3].outward, face.outlier);
}

TEST(Assignment, RepeatsTheResultsOfTrainingFacesExactlyTogetherOrAlone) {
  Population population = simulated({.count = 30});
  population.add("too-large", with_each_point(area_of(population, population.faces[0]),
                                              [](Point p) { return Point{1.5 * p.x, 1.5 * p.y, 1.5 * p.z}; }));
  for (const FeatureSet set : all_feature_sets) {
    SCOPED_TRACE(name(set));
    SizingOptions options =
        quick(set == FeatureSet::energy_klt ? SizingOptions::thesis() : SizingOptions{.features = {set}});
    options.folds = 0;
    const Sizing trained = size_population(cpu(), population, options);
    const Sizing again = assign_sizes(cpu({.threads = 1}), trained, population);
    EXPECT_TRUE(again.faces.back().outlier);
    for (Index row = 0; row < 31; ++row) ASSERT_EQ(results_of(again, row), results_of(trained, row));
    EXPECT_EQ(again.memberships.values, trained.memberships.values);
    for (const Index row : {0, 13, 29}) {
      Population one;
      one.add("again", area_of(population, population.faces[row]));
      const Sizing alone = assign_sizes(cpu(), trained, one);
      EXPECT_EQ(results_of(alone, 0), results_of(trained, row));
      // Faces take their QL steps together, so an eigenvalue's last digits depend on its neighbours.
      EXPECT_LE(largest_difference(alone.memberships.row(0), trained.memberships.row(row)),
                name(set).starts_with("eigen") ? 1e-10 : 0);
    }
  }
}

TEST_P(Assigning, GivesTheCpusSizesAndPlugs) {
  const Population training = simulated({.count = 30}), arrivals = simulated({.count = 9, .seed = 2});
  const Sizing system = size_population(cpu(), training, quick({.features = {FeatureSet::form}, .folds = 0}));
  const Sizing assigned = assign_sizes(executor(), system, arrivals);
  expect_same_sizing(assigned, assign_sizes(cpu(), system, arrivals), 1e-7);

  const PlugRanking ranking = rank_plugs(executor(), assigned, arrivals, training, 3);
  const auto line_of = [](const Population& population, Index face) {
    return prepare_face(cpu(), area_of(population, population.faces[face]), {}, fit_points).curve.seal;
  };
  const std::vector<Point> person = line_of(arrivals, 4);
  std::vector<std::pair<double, Index>> expected(30);
  for (Index plug = 0; plug < 30; ++plug)
    expected[plug] = {rms_distance(umeyama_aligned(line_of(training, plug), person), person), plug};
  std::ranges::sort(expected);
  for (int rank = 0; rank < 3; ++rank) {
    EXPECT_EQ(ranking.matches[4 * 3 + rank].plug, expected[rank].second);
    EXPECT_NEAR(ranking.matches[4 * 3 + rank].mismatch, expected[rank].first, 1e-7);
  }
}

TEST(Assignment, RanksAPlugThatFitsAboveCloserOnesWithTooLargeAGap) {
  const Population library = simulated({.count = 30}), arrivals = simulated({.count = 20, .seed = 2});
  const Sizing system = size_population(cpu(), library, quick({.features = {FeatureSet::form}, .folds = 0}));
  Sizing assigned = assign_sizes(cpu(), system, arrivals);
  const PlugRanking by_mismatch = rank_plugs(cpu(), assigned, arrivals, library, 2);
  Index first = 0;
  while (by_mismatch.matches.at(first + 1).max_gap >= by_mismatch.matches.at(first).max_gap) first += 2;
  const PlugMatch& second = by_mismatch.matches[first + 1];
  assigned.limits = {.tolerance = 100, .max_gap = second.max_gap};
  const PlugRanking limited = rank_plugs(cpu(), assigned, arrivals, library, 2);
  EXPECT_EQ(limited.matches[first].plug, second.plug);
  EXPECT_TRUE(limited.matches[first].fits);
}

TEST(Assignment, SetsAsideAFaceWithOtherDelineatorsThanTheSystems) {
  const Population training = simulated({.count = 12});
  const Sizing system = size_population(cpu(), training, quick({.features = {FeatureSet::form}}));
  Population arrivals;
  for (const char* id : {"a", "b", "c"}) {
    SealArea area = area_of(training, training.faces[0]);
    if (!arrivals.faces.empty()) area.delineators.pop_back();
    arrivals.add(id, area);
  }
  const Sizing assigned = assign_sizes(cpu(), system, arrivals);
  EXPECT_EQ(assigned.faces.size(), 1);
  EXPECT_THAT(assigned.rejected.at(0).reason, testing::HasSubstr("13 delineators, not 14"));
}

}  // namespace
}  // namespace facewright::test
