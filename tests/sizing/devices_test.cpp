// Where and how the work is done changes a sizing only by rounding.
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(SizingOnDevice);

constexpr double rounding = 1e-7;

SizingOptions with_every_feature_set() {
  return quick({.features = {all_feature_sets.begin(), all_feature_sets.end()}});
}

void expect_the_cpus_sizing(const Executor& executor, const Population& population, const SizingOptions& options) {
  expect_same_sizing(size_population(executor, population, options), size_population(cpu(), population, options),
                     rounding);
}

TEST_P(SizingOnDevice, GivesTheCpusSizes) { expect_the_cpus_sizing(executor(), simulated({.count = 59}), quick()); }

TEST_P(SizingOnDevice, GivesTheCpusSizesByTheThesissMethod) {
  expect_the_cpus_sizing(executor(), simulated({.count = 30}), quick(SizingOptions::thesis()));
}

TEST_P(SizingOnDevice, GivesTheCpusClustersForEveryFeatureSet) {
  expect_the_cpus_sizing(executor(), simulated({.count = 21}), with_every_feature_set());
}

// The least memory holds one chunk of a few faces and no table; the most holds the points but not the energy matrices.
TEST_P(SizingOnDevice, GivesTheSameSizesInLittleMemory) {
  const Population population = simulated({.count = 43});
  const SizingOptions options =
      quick({.features = {FeatureSet::energy_klt, FeatureSet::eigen_klt, FeatureSet::form}, .keep_energy = true});
  const Sizing expected = size_population(cpu(), population, options);
  for (const std::size_t bytes : {1U, 500'000U}) {
    SCOPED_TRACE(bytes);
    const Sizing found = size_population(open({.working_memory = bytes}), population, options);
    expect_same_sizing(found, expected, rounding);
    EXPECT_LT(relative_error(found.energy.values, expected.energy.values), rounding);
  }
}

// What crosses for each further face. KLT axes cross too, whatever the population, but in a varying number of passes.
TEST_P(SizingOnDevice, SendsOnlyPointsUpAndResultsDown) {
  if (executor().device() != Device::cuda) GTEST_SKIP() << "the CPU copies nothing across a link";
  constexpr Index few = 100, more = 200;
  const auto further_traffic = [&](FeatureSet set) {
    std::array<Traffic, 2> traffic;
    for (const Index faces : {few, more}) {
      const Executor fresh = open({});
      size_population(fresh, simulated({.count = faces}), quick({.features = {set}, .folds = 0, .sample_faces = 10}));
      traffic[faces == more ? 1 : 0] = fresh.traffic();
    }
    return Traffic{(traffic[1].uploaded - traffic[0].uploaded) / (more - few),
                   (std::max(traffic[1].downloaded, traffic[0].downloaded) - traffic[0].downloaded) / (more - few)};
  };
  const Traffic plain = further_traffic(FeatureSet::length_width);
  EXPECT_LT(plain.uploaded, 200 * sizeof(Point));
  EXPECT_LT(plain.downloaded, 700);  // Of which 400 are eigenvalues
  const Traffic energy = further_traffic(FeatureSet::energy_klt);
  const std::size_t half_a_matrix = packed_size(53) * sizeof(double) / 2;
  EXPECT_LT(energy.uploaded, plain.uploaded + half_a_matrix);
  EXPECT_LT(energy.downloaded, plain.downloaded + half_a_matrix);
}

TEST_P(SizingOnDevice, Sanitize) {
  SizingOptions options = quick({.features = {FeatureSet::eigen_top, FeatureSet::energy_klt, FeatureSet::form}});
  options.clustering.restarts = 2;
  expect_the_cpus_sizing(executor(), simulated({.count = 9}), options);
  options = quick(SizingOptions::thesis());
  options.clustering.restarts = 2;
  expect_the_cpus_sizing(executor(), simulated({.count = 7}), options);
}

}  // namespace
}  // namespace facewright::test
