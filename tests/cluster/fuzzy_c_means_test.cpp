#include "facewright/fuzzy_c_means.hpp"

#include <numeric>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/datasets.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/textbook_fuzzy.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Fuzzy);

/// Rows take turns among `groups` centres that stand `apart` standard deviations from the origin in each dimension.
Matrix blobs(Index rows, int dimensions, int groups, double apart, std::uint64_t seed) {
  Dice dice(seed);
  Matrix centres(groups, dimensions), table(rows, dimensions);
  for (double& value : centres.values) value = apart * dice.normal();
  for (Index i = 0; i < rows; ++i) {
    for (int j = 0; j < dimensions; ++j) table(i, j) = centres(i % groups, j) + dice.normal();
  }
  return table;
}

FuzzyClustering cluster(const Executor& executor, const Matrix& table, const FuzzyOptions& options) {
  return fuzzy_c_means(executor, upload(executor, table.values), static_cast<int>(table.columns), options);
}

Matrix first_rows(const Matrix& table, Index rows) {
  return {rows, table.columns, {table.values.begin(), table.values.begin() + rows * table.columns}};
}

void expect_textbook_optimum(const Executor& executor, const Matrix& table, const FuzzyOptions& options) {
  const double m = *options.fuzziness;
  SCOPED_TRACE(testing::Message() << table.rows << " x " << table.columns << ", c = " << options.clusters
                                  << ", m = " << m);
  const FuzzyClustering found = cluster(executor, table, options);
  // From a row of each blob the textbook finds the best optimum; from the centres found it keeps their order.
  const TextbookPartition best = textbook_optimum(table, first_rows(table, options.clusters), m);
  const TextbookPartition settled = textbook_optimum(table, found.centres, m);
  EXPECT_NEAR(found.report.objective, best.objective, 1e-9 * best.objective);
  EXPECT_LT(relative_error(found.centres.values, settled.centres.values), 1e-9);
  const Matrix& u = settled.memberships;
  EXPECT_LT(largest_difference(download(executor, found.memberships), u.values), 1e-9);
  EXPECT_NEAR(found.report.partition_coefficient,
              std::inner_product(u.values.begin(), u.values.end(), u.values.begin(), 0.0) / table.rows, 1e-9);

  const auto labels = download(executor, found.labels);
  for (Index i = 0; i < table.rows; ++i) {
    ASSERT_EQ(labels[i], std::ranges::max_element(u.row(i)) - u.row(i).begin());
    for (Index k = 0; k < u.columns; ++k) ASSERT_LE(u(i, k), u(found.representatives[k], k) + 1e-12);
  }
}

TEST_P(Fuzzy, EqualsTheTextbookInAnyDimension) {
  for (const int dimensions : {1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 64}) {
    expect_textbook_optimum(executor(), blobs(61, dimensions, 3, 8, 1), {.clusters = 3, .fuzziness = 2, .restarts = 8});
  }
}

TEST_P(Fuzzy, EqualsTheTextbookAtAnyFuzziness) {
  for (const double m : {1.1, 1.25, 1.5, 1.7, 3.0}) {
    for (const int dimensions : {5, 10}) {
      expect_textbook_optimum(executor(), blobs(50, dimensions, 3, 6, 2),
                              {.clusters = 3, .fuzziness = m, .restarts = 8});
    }
  }
}

TEST_P(Fuzzy, EqualsTheTextbookForAnyNumberOfRows) {
  for (const int rows : {7, 31, 32, 33, 257, 1030, 4500}) {
    expect_textbook_optimum(executor(), blobs(rows, 5, 2, 4, 3), {.clusters = 2, .fuzziness = 2, .restarts = 3});
  }
}

TEST_P(Fuzzy, FinishesASampledSearchOnEveryRow) {
  expect_textbook_optimum(executor(), blobs(700, 5, 4, 5, 4),
                          {.clusters = 4, .fuzziness = 2, .restarts = 8, .search_rows = 64});
}

TEST_P(Fuzzy, FindsThePublishedPartitionOfIris) {
  const std::optional<Matrix> table = iris();
  if (!table) GTEST_SKIP() << "set FACEWRIGHT_DATA to a folder that holds data/reference/iris.csv";
  const FuzzyClustering found = cluster(executor(), *table, {.clusters = 3, .restarts = 8});
  EXPECT_NEAR(found.report.objective, 60.5057, 5e-5);
  EXPECT_NEAR(found.report.partition_coefficient, 0.78340, 5e-6);
  EXPECT_LT(largest_difference(found.centres.row(0), std::vector{5.0040, 3.4141, 1.4828, 0.2535}), 5e-5);
}

TEST_P(Fuzzy, TakesManyClusters) {
  const Matrix table = blobs(130, 2, max_clusters, 300, 7);
  const FuzzyClustering found = cluster(executor(), table, {.clusters = 33, .fuzziness = 1.5, .restarts = 2});
  EXPECT_LT(relative_error(found.centres.values, textbook_optimum(table, found.centres, 1.5).centres.values), 1e-9);
}

TEST_P(Fuzzy, GivesARowOnACentreAllOfItsMembership) {
  const FuzzyClustering found = cluster(executor(), {6, 1, {1, 5, 9, 1, 5, 9}}, {.clusters = 3, .restarts = 2});
  EXPECT_LT(largest_difference(found.centres.values, std::vector{1.0, 5.0, 9.0}), 1e-12);
  EXPECT_NEAR(found.report.partition_coefficient, 1, 1e-12);
}

TEST_P(Fuzzy, BecomesKMeansAsTheFuzzinessNearsOneAtAnyScale) {
  for (const double scale : {1e-3, 1e3}) {
    Matrix table = blobs(60, 3, 3, 9, 8);
    for (double& value : table.values) value *= scale;
    const FuzzyClustering found = cluster(executor(), table, {.clusters = 3, .fuzziness = 1.0001, .restarts = 8});
    const auto labels = download(executor(), found.labels);
    Matrix crisp(60, 3);
    for (Index i = 0; i < 60; ++i) {
      for (int k = 0; k < 3; ++k) crisp(i, k) = k == labels[i % 3] ? 1 : 0;
    }
    EXPECT_LT(largest_difference(download(executor(), found.memberships), crisp.values), 1e-12);
    EXPECT_LT(relative_error(found.centres.values, textbook_centres(table, crisp, 1).values), 1e-12);
  }
}

TEST_P(Fuzzy, LetsOnlyTheTrainingRowsPlaceTheCentres) {
  Matrix table = blobs(50, 4, 3, 5, 9);
  for (double& value : table.row(49)) value = 500;
  std::vector<Index> training(45);
  std::iota(training.begin(), training.end(), 0);
  const FuzzyClustering found = fuzzy_c_means(executor(), upload(executor(), table.values), 4,
                                              {.clusters = 3, .restarts = 8}, upload(executor(), training));
  const TextbookPartition expected = textbook_optimum(first_rows(table, 45), found.centres, 2);
  EXPECT_NEAR(found.report.objective, expected.objective, 1e-9 * expected.objective);
  EXPECT_LT(largest_difference(download(executor(), found.memberships),
                               textbook_memberships(table, expected.centres, 2).memberships.values),
            1e-9);
}

// In ten dimensions of plain noise, m = 2 draws every centre onto the mean.
TEST_P(Fuzzy, LowersTheFuzzinessWhenCentresMergeUnlessItWasFixed) {
  const Matrix noise = blobs(200, 10, 1, 0, 10);
  const Matrix collapsed = textbook_optimum(noise, first_rows(noise, 4), 2).centres;
  ASSERT_LT(largest_difference(collapsed.row(0), collapsed.row(3)), 1e-6);

  EXPECT_THROW(cluster(executor(), noise, {.clusters = 4, .fuzziness = 2, .restarts = 2}), OptionError);
  const FuzzyClustering found = cluster(executor(), noise, {.clusters = 4, .restarts = 2});
  EXPECT_LT(found.report.fuzziness, 2);
  for (int k = 1; k < 4; ++k) {
    for (int other = 0; other < k; ++other)
      EXPECT_GT(largest_difference(found.centres.row(k), found.centres.row(other)), 0.1);
  }
}

TEST_P(Fuzzy, RefusesWhatCannotBeClustered) {
  Matrix table = blobs(20, 2, 2, 5, 11);
  for (const double m : {1.0, 0.5, not_a_number})
    EXPECT_THROW(cluster(executor(), table, {.fuzziness = m}), OptionError);
  EXPECT_THROW(cluster(executor(), table, {.restarts = 0}), OptionError);
  EXPECT_THROW(cluster(executor(), {0, 2}, {}), OptionError);
  EXPECT_THROW(cluster(executor(), {6, 1, {1, 2, 1, 2, 1, 2}}, {.clusters = 3}), OptionError);
  table(7, 1) = not_a_number;
  EXPECT_THROW(cluster(executor(), table, {}), InputError);
}

TEST(FuzzySearch, FindsAnOptimumThatFewStartsReach) {
  constexpr int groups = 15, trials = 50;
  const Matrix table = blobs(150, 3, groups, 25, 12);
  const double best = textbook_optimum(table, first_rows(table, groups), 1.5).objective;
  Dice dice(1);
  int reached = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Matrix start(groups, 3);
    for (int k = 0; k < groups; ++k) {
      std::ranges::transform(table.row(dice.below(table.rows)), start.row(k).begin(),
                             [&](double x) { return x + 0.1 * dice.normal(); });
    }
    reached += textbook_optimum(table, start, 1.5).objective < best * (1 + 1e-6) ? 1 : 0;
  }
  ASSERT_LT(reached, trials / 10);

  for (const std::uint64_t seed : {1, 2, 3, 4, 5}) {
    const FuzzyReport report = cluster(cpu(), table, {.clusters = groups, .fuzziness = 1.5, .seed = seed}).report;
    EXPECT_NEAR(report.objective, best, 1e-9 * best) << "seed " << seed;
    EXPECT_GE(report.restarts_at_best, 1);
    EXPECT_LT(report.restarts_at_best, 256 / 2);  // Starts that are drawn far apart do better than these trials
  }
}

TEST(FuzzySearch, FindsAnOptimumThatGivesOneRowACentre) {
  Matrix table = blobs(1000, 2, 1, 0, 3);
  table(0, 0) = 42;
  const double best = textbook_optimum(table, first_rows(table, 3), 2).objective;
  const Matrix ordinary_rows{3, 2, {table.values.begin() + 2, table.values.begin() + 8}};
  ASSERT_LT(best, 0.95 * textbook_optimum(table, ordinary_rows, 2).objective);
  for (const std::uint64_t seed : {1, 2, 3}) {
    EXPECT_LT(cluster(cpu(), table, {.clusters = 3, .restarts = 32, .seed = seed}).report.objective, best * (1 + 1e-9));
  }
}

TEST(FuzzySearch, ReachesThePlainSearchsOptimumInFewerStepsWithMomentum) {
  for (const std::uint64_t seed : {1, 2, 3, 4, 5, 6}) {
    // One stretched cloud, as faces are, has many shallow optima.
    Matrix table = blobs(500, 5, 1, 0, seed);
    for (Index i = 0; i < table.rows * 5; ++i) table.values[i] /= static_cast<double>(1 + i % 5);
    const FuzzyClustering fast = cluster(cpu(), table, {.restarts = 64});
    const FuzzyClustering plain = cluster(cpu(), table, {.restarts = 64, .accelerate = false});
    EXPECT_NEAR(fast.report.objective, plain.report.objective, 1e-9 * plain.report.objective);
    EXPECT_LT(largest_difference(fast.centres.values, plain.centres.values), 1e-7);
    EXPECT_LT(2 * fast.report.search_steps, plain.report.search_steps);
  }
}

TEST(FuzzySearch, TakesTheSameStartsInAnyOrderOfRows) {
  const Matrix table = blobs(240, 3, 12, 25, 12);
  Matrix reversed = table;
  for (Index i = 0; i < table.rows; ++i) std::ranges::copy(table.row(i), reversed.row(table.rows - 1 - i).begin());
  const FuzzyOptions one_start{.clusters = 8, .restarts = 1};
  EXPECT_LT(relative_error(cluster(cpu(), reversed, one_start).centres.values,
                           cluster(cpu(), table, one_start).centres.values),
            1e-9);
}

TEST_P(Fuzzy, Sanitize) {
  expect_textbook_optimum(executor(), blobs(70, 5, 2, 4, 5), {.clusters = 2, .fuzziness = 2, .restarts = 3});
  expect_textbook_optimum(executor(), blobs(1100, 9, 2, 4, 6),
                          {.clusters = 2, .fuzziness = 1.7, .restarts = 2, .search_rows = 40});
}

}  // namespace
}  // namespace facewright::test
