#include "facewright/klt.hpp"

#include <numeric>

#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(KarhunenLoeve);

/// Normal data, mixed from `rank` sources whose strengths fall by `decay` from one to the next.
Matrix mixture(Index rows, Index columns, Index rank, double decay, double offset = 3) {
  Dice dice(rows * columns);
  Matrix sources(rank, columns), table(rows, columns);
  for (double& value : sources.values) value = dice.normal();
  std::ranges::fill(table.values, offset);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k < rank; ++k) {
      const double amount = dice.normal() * std::pow(decay, k);
      for (Index j = 0; j < columns; ++j) table(i, j) += amount * sources(k, j);
    }
  }
  return table;
}

Klt transform(const Executor& executor, const Matrix& table, int components) {
  return klt(executor, upload(executor, table.values), table.columns, components);
}

void expect_full_decomposition(const Executor& executor, const Matrix& table, int components, int rank) {
  SCOPED_TRACE(testing::Message() << table.rows << " x " << table.columns << ", " << components << " components");
  const Klt found = transform(executor, table, components);
  Matrix deviations = table;
  EXPECT_LT(relative_error(found.basis.mean, centre_columns(deviations)), 1e-13);
  Decomposition expected = decompose(covariance(deviations));

  Matrix scores(table.rows, components);
  for (int k = 0; k < components; ++k) {
    const auto axis = expected.vectors.row(k);
    const double largest = std::ranges::max(axis, {}, [](double entry) { return std::abs(entry); });
    for (double& entry : axis) entry *= k < rank ? std::copysign(1, largest) : 0;
    EXPECT_LT(largest_difference(found.basis.axes.row(k), axis), 1e-6) << "axis " << k;
    EXPECT_NEAR(found.basis.variances[k], expected.values[k], 1e-10 * expected.values[0]);
    for (Index i = 0; i < table.rows; ++i) {
      scores(i, k) = std::inner_product(axis.begin(), axis.end(), deviations.row(i).begin(), 0.0);
    }
  }
  EXPECT_LT(relative_error(download(executor, found.scores), scores.values), 1e-6);
}

TEST_P(KarhunenLoeve, EqualsAFullDecomposition) {
  expect_full_decomposition(executor(), mixture(9, 1, 1, 1), 1, 1);
  expect_full_decomposition(executor(), mixture(40, 7, 7, 0.7), 7, 7);
  expect_full_decomposition(executor(), mixture(531, 50, 50, 0.8), 5, 5);
  expect_full_decomposition(executor(), mixture(300, 159, 159, 0.9), 20, 20);
  expect_full_decomposition(executor(), mixture(23, 401, 60, 0.9), 5, 5);
}

TEST_P(KarhunenLoeve, ConvergesOnAFlatSpectrum) {
  expect_full_decomposition(executor(), mixture(200, 130, 400, 1), 5, 5);
}

// The first rows are the first guesses. Here they span all that varies but the last column, which varies most.
TEST_P(KarhunenLoeve, FindsAnAxisThatTheFirstRowsLack) {
  Matrix table = mixture(40, 30, 8, 0.8, 0);
  for (Index i = 0; i < table.rows; ++i) table(i, 29) = 0;
  for (const Index i : {38, 39}) {
    std::ranges::fill(table.row(i), 0);
    table(i, 29) = i == 38 ? 100 : -100;
  }
  expect_full_decomposition(executor(), table, 3, 3);
}

TEST_P(KarhunenLoeve, IsNotUpsetByAFarMean) {
  expect_full_decomposition(executor(), mixture(90, 60, 60, 0.8, 1e5), 5, 5);
}

TEST_P(KarhunenLoeve, GivesZerosBeyondTheRank) {
  expect_full_decomposition(executor(), mixture(50, 70, 2, 0.5), 5, 2);
  expect_full_decomposition(executor(), mixture(4, 70, 30, 0.9), 5, 3);
  for (const Index rows : {1, 10}) {
    EXPECT_EQ(largest_magnitude(download(executor(), transform(executor(), mixture(rows, 20, 0, 1, 0.1), 3).scores)),
              0);
  }
}

TEST_P(KarhunenLoeve, StreamsChunksThroughLittleMemory) {
  expect_full_decomposition(open({.working_memory = 12'000}), mixture(61, 50, 50, 0.8), 5, 5);
}

TEST_P(KarhunenLoeve, RefusesBadShapesAndNumbers) {
  Matrix table = mixture(20, 6, 6, 0.8);
  EXPECT_THROW(transform(executor(), table, 0), OptionError);
  EXPECT_THROW(transform(executor(), table, 7), OptionError);
  EXPECT_THROW(klt(executor(), upload(executor(), table.values), 7, 2), OptionError);
  table(11, 3) = not_a_number;
  EXPECT_THROW(transform(executor(), table, 2), InputError);
}

}  // namespace
}  // namespace facewright::test
