#include "facewright/fuzzy_c_means.hpp"

#include <numeric>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"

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

/// Bezdek's iteration, as it is printed.
struct Textbook {
  Textbook(const Matrix& table, Matrix start, double m)
      : centres(std::move(start)), memberships(table.rows, centres.rows) {
    for (double moved = 1; moved > 1e-13;) {
      find_memberships(table, m);
      const Matrix old = centres;
      move_centres(table, m);
      moved = relative_error(centres.values, old.values);
    }
  }

  void find_memberships(const Matrix& table, double m) {
    objective = 0;
    for (Index i = 0; i < table.rows; ++i) {
      std::vector<double> squares(centres.rows, 1e-300);
      for (Index k = 0; k < centres.rows; ++k) {
        for (Index j = 0; j < table.columns; ++j) squares[k] += std::pow(table(i, j) - centres(k, j), 2);
      }
      for (Index k = 0; k < centres.rows; ++k) {
        double ratios = 0;
        for (const double other : squares) ratios += std::pow(squares[k] / other, 1 / (m - 1));
        memberships(i, k) = 1 / ratios;
        objective += std::pow(memberships(i, k), m) * squares[k];
      }
    }
  }

  void move_centres(const Matrix& table, double m) {
    for (Index k = 0; k < centres.rows; ++k) {
      std::vector<double> sums(table.columns);
      double weights = 0;
      for (Index i = 0; i < table.rows; ++i) {
        const double weight = std::pow(memberships(i, k), m);
        weights += weight;
        for (Index j = 0; j < table.columns; ++j) sums[j] += weight * table(i, j);
      }
      for (Index j = 0; j < table.columns; ++j) centres(k, j) = sums[j] / weights;
    }
  }

  Matrix centres, memberships;
  double objective = 0;
};

Matrix first_rows(const Matrix& table, Index rows) {
  return {rows, table.columns, {table.values.begin(), table.values.begin() + rows * table.columns}};
}

void expect_textbook_optimum(const Executor& executor, const Matrix& table, const FuzzyOptions& options) {
  const double m = *options.fuzziness;
  SCOPED_TRACE(testing::Message() << table.rows << " x " << table.columns << ", c = " << options.clusters
                                  << ", m = " << m);
  const FuzzyClustering found = cluster(executor, table, options);
  // From a row of each blob the textbook finds the best optimum; from the centres found it keeps their order.
  const Textbook best(table, first_rows(table, options.clusters), m), settled(table, found.centres, m);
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

TEST_P(Fuzzy, Sanitize) {
  expect_textbook_optimum(executor(), blobs(70, 5, 2, 4, 5), {.clusters = 2, .fuzziness = 2, .restarts = 3});
  expect_textbook_optimum(executor(), blobs(1100, 9, 2, 4, 6),
                          {.clusters = 2, .fuzziness = 1.7, .restarts = 2, .search_rows = 40});
}

}  // namespace
}  // namespace facewright::test
