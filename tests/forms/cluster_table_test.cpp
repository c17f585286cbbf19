#include <gmock/gmock.h>

#include "facewright/clustering.hpp"
#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

/// Three overlapping clouds in two columns.
std::vector<double> clouds(int rows) {
  Dice dice(5);
  std::vector<double> table;
  for (int row = 0; row < rows; ++row)
    table.insert(table.end(), {5.0 * (row % 3) + dice.normal(), 4.0 * (row % 3 % 2) + dice.normal()});
  return table;
}

ClusterOptions few_restarts(int clusters = 3) {
  ClusterOptions options;
  options.fuzzy.clusters = clusters;
  options.fuzzy.restarts = 6;
  return options;
}

FW_BACKEND_SUITE(TableClusters);

TEST_P(TableClusters, MeetsTheEquationsWithAWeightingMatrix) {
  const std::vector<double> table = clouds(45);
  ClusterOptions options = few_restarts();
  options.weighting_matrix = {2, 0.5, 0.5, 1};
  const TableClustering found = cluster_table(executor(), table, 2, options);
  const auto squared = [&](Index row, const Matrix& centres, int k) {
    const double x = table[2 * row] - centres(k, 0), y = table[2 * row + 1] - centres(k, 1);
    return 2 * x * x + x * y + y * y;
  };
  double objective = 0, crisp_objective = 0;
  for (Index row = 0; row < 45; ++row) {
    double closeness = 0, nearest = HUGE_VAL;
    for (int k = 0; k < 3; ++k)
      closeness += 1 / squared(row, found.fuzzy.centres, k),
          nearest = std::min(nearest, squared(row, found.crisp.centres, k));
    for (int k = 0; k < 3; ++k)
      EXPECT_NEAR(found.memberships(row, k), 1 / squared(row, found.fuzzy.centres, k) / closeness, 1e-9);
    EXPECT_EQ(squared(row, found.crisp.centres, found.crisp.labels[row]), nearest);
    objective += 1 / closeness;
    crisp_objective += nearest;
  }
  EXPECT_NEAR(found.validity.objective, objective, 1e-8);
  EXPECT_NEAR(found.validity.k_means_objective, crisp_objective, 1e-8);
  EXPECT_GT(found.agreement, 0.95);
}

TEST_P(TableClusters, GivesARowOnTwoCentresHalfToEach) {
  const Memberships found =
      fuzzy_memberships(executor(), upload(executor(), std::vector{1.0, 7.0}), {3, 1, {1, 1, 7}}, 2);
  EXPECT_LT(largest_difference(download(executor(), found.memberships), std::vector<double>{0.5, 0.5, 0, 0, 0, 1}),
            1e-15);
}

TEST_P(TableClusters, GivesACentreToFarRowsThatASubsampleMisses) {
  std::vector<double> table = clouds(600);
  table.insert(table.end(), {600, 600});
  ClusterOptions options = few_restarts();
  options.fuzzy.search_rows = 32;
  for (options.fuzzy.seed = 1; options.fuzzy.seed <= 3; ++options.fuzzy.seed) {
    const TableClustering found = cluster_table(executor(), table, 2, options);
    EXPECT_NEAR(found.fuzzy.centres(2, 0), 600, 0.01);
    EXPECT_NEAR(found.crisp.centres(2, 0), 600, 1e-9);
  }
}

TEST(TableClustering, CountsEveryRestartThatFitsExactly) {
  std::vector<double> table(190);
  Dice dice(3);
  for (double& value : table) value = static_cast<double>(1 + dice.below(3));
  const TableClustering found = cluster_table(cpu(), table, 1);
  EXPECT_EQ(found.fuzzy.restarts_at_best, 256);
  EXPECT_THAT(found.notes, testing::IsEmpty());
}

TEST(TableClustering, AnswersAStopRequestBetweenOptimaOfALargeTable) {
  std::stop_source stop;
  int finishing = 0;
  const auto on_progress = [&](const Progress& progress) {
    if (progress.stage != "clustering") return;
    EXPECT_TRUE(progress.done == progress.total || finishing == 0) << "k-means ended without a chance to stop";
    if (progress.done == progress.total && ++finishing == 5) stop.request_stop();
  };
  const Executor executor({.device = Device::cpu, .on_progress = on_progress, .stop = stop.get_token()});
  EXPECT_THROW(cluster_table(executor, clouds(40'000), 2, few_restarts(24)), Cancelled);
}

TEST(TableClustering, TakesAWeightForThatManyCopiesOfARow) {
  const std::vector<double> table = clouds(60);
  std::vector<double> weights, copies;
  for (Index row = 0; row < 60; ++row) {
    weights.push_back(static_cast<double>(row % 4));
    for (int copy = 0; copy < row % 4; ++copy) copies.append_range(std::span(table).subspan(2 * row, 2));
  }
  ClusterOptions options = few_restarts();
  options.scaling = ColumnScaling::standard;
  options.components = 1;
  const TableClustering weighted = cluster_table(cpu(), table, 2, options, weights),
                        copied = cluster_table(cpu(), copies, 2, options);
  EXPECT_LT(relative_error(weighted.fuzzy.centres.values, copied.fuzzy.centres.values), 1e-7);
  EXPECT_NEAR(weighted.validity.objective, copied.validity.objective, 1e-6);
  EXPECT_NEAR(weighted.validity.partition_entropy, copied.validity.partition_entropy, 1e-7);
}

TEST(TableClustering, IsBlindToALinearMapUnderTheMahalanobisMetric) {
  const std::vector<double> table = clouds(60);
  std::vector<double> mapped = table;
  for (std::size_t i = 0; i < table.size(); i += 2) mapped[i + 1] = 1000 * table[i + 1] - 300 * table[i];
  ClusterOptions options = few_restarts();
  options.metric = Metric::mahalanobis;
  EXPECT_LT(largest_difference(cluster_table(cpu(), table, 2, options).memberships.values,
                               cluster_table(cpu(), mapped, 2, options).memberships.values),
            1e-9);
  for (std::size_t i = 0; i < table.size(); i += 2) mapped[i + 1] = 3 * table[i];
  EXPECT_THROW(cluster_table(cpu(), mapped, 2, options), InputError);
}

TEST(TableClustering, ChoosesTheTrueNumberFromARangeOnASampledSearch) {
  ClusterOptions options = few_restarts();
  options.fuzzy.search_rows = 100;
  options.sweep = {1, 6};
  options.choose_from_sweep = true;
  const TableClustering found = cluster_table(cpu(), clouds(900), 2, options);
  EXPECT_EQ(found.validity.clusters, 3);
  EXPECT_EQ(std::ranges::max(std::span(found.sweep).subspan(1), {}, &Validity::calinski_harabasz).clusters, 3);
}

TEST(TableClustering, PartsTightClustersThatHaveAFarOneBesideThem) {
  const TableClustering found =
      cluster_table(cpu(), std::vector{-0.1, 0.1, 4.9, 5.1, 999.0, 1001.0}, 1, few_restarts());
  EXPECT_EQ(found.validity.fuzziness, 2);
  EXPECT_LT(largest_difference(found.crisp.centres.values, std::vector<double>{0, 5, 1000}), 1e-9);
  EXPECT_LT(largest_difference(found.fuzzy.centres.values, found.crisp.centres.values), 1e-3);
}

TEST(TableClustering, NoticesCentresThatCollapseOnNormalNoise) {
  Dice dice(1);
  std::vector<double> noise(10'000);
  for (double& value : noise) value = dice.normal();
  ClusterOptions options = few_restarts(4);
  options.fuzzy.restarts = 2;
  EXPECT_THAT(cluster_table(cpu(), noise, 10, options).notes, testing::Contains(testing::HasSubstr("centres merged")));
  options.fuzzy.fuzziness = 2;
  EXPECT_THROW(cluster_table(cpu(), noise, 10, options), OptionError);
}

}  // namespace
}  // namespace facewright::test
