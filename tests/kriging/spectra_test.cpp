#include <cmath>
#include <numeric>

#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/point_sets.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Spectrum);

/// Vectors of close eigenvalues are not unique, so they are held to what defines them: VVᵀ = I and VᵀΛV = E.
void expect_eigenvectors(std::span<const double> values, std::span<const double> vectors, const Matrix& energy) {
  const Index n = energy.rows, capacity = std::ssize(values) + 3;
  const auto vector = [&](Index k) { return vectors.subspan(k * capacity, n); };
  std::vector<double> misses, rebuilt(n * n);
  for (Index k = 0; k < n - 3; ++k) {
    const auto v = vector(k);
    for (Index other = 0; other <= k; ++other) {
      misses.push_back(std::inner_product(v.begin(), v.end(), vector(other).begin(), other == k ? -1.0 : 0.0));
    }
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < n; ++j) rebuilt[i * n + j] += values[k] * v[i] * v[j];
    }
    EXPECT_EQ(largest_magnitude(vectors.subspan(k * capacity + n, capacity - n)), 0);
  }
  EXPECT_LT(largest_magnitude(misses), 1e-11);
  EXPECT_LT(relative_error(rebuilt, energy.values), 1e-9);
  EXPECT_EQ(largest_magnitude(vectors.subspan((n - 3) * capacity)), 0);
}

/// Both with and without vectors, which take different routes.
class Solved {
 public:
  Solved(const Executor& executor, Batch batch)
      : batch_(std::move(batch)),
        alone_(spectra_of(executor, batch_, false)),
        paired_(spectra_of(executor, batch_, true)) {}

  void expect_literal(Index i) const {
    const PointSet& set = batch_.sets[i];
    SCOPED_TRACE(testing::Message() << "set " << i << " of " << batch_.sets.size() << ", n = " << set.size());
    const Matrix energy = literal_energy(set.points, set.sill, batch_.ranges);
    std::vector<double> expected = decompose(energy).values;
    expected.resize(set.size() - 3);
    expected.resize(alone_.values.columns);
    for (const Spectra* found : {&alone_, &paired_}) {
      EXPECT_EQ(found->statuses[i], Status::ok);
      EXPECT_LT(relative_error(found->values.row(i), expected), 1e-9);
    }
    expect_eigenvectors(paired_.values.row(i), paired_.vectors.row(i), energy);
  }

  void expect_all_literal() const {
    for (Index i = 0; i < std::ssize(batch_.sets); ++i) expect_literal(i);
  }

  void expect_failure(Index i, Status status) const {
    for (const Spectra* found : {&alone_, &paired_}) {
      EXPECT_EQ(found->statuses[i], status);
      EXPECT_EQ(largest_magnitude(found->values.row(i)), 0);
      EXPECT_EQ(largest_magnitude(found->vectors.row(i)), 0);
    }
  }

 private:
  Batch batch_;
  Spectra alone_, paired_;
};

TEST_P(Spectrum, DecomposesTheLiteralInverseAtEverySmallSize) {
  for (const int n : small_sizes()) Solved(executor(), {scattered({n, n}, 1)}).expect_all_literal();
}

TEST_P(Spectrum, DecomposesTheLiteralInverseAtLargeSizes) {
  for (const int n : large_sizes()) Solved(executor(), {{scattered(n, 2)}}).expect_all_literal();
}

TEST_P(Spectrum, TakesMixedSizesInOneBatch) {
  Solved(executor(), {scattered({53, 4, 17, 52, 5, 32, 33, 53, 8, 41, 6}, 3)}).expect_all_literal();
  Solved(executor(), {scattered({141, 4, 128, 53, 97}, 4), 150}).expect_all_literal();
  Solved(executor(), {scattered({53, 245, 4}, 5)}).expect_all_literal();
}

TEST_P(Spectrum, TakesAnyNumberOfSets) {
  for (const int count : {0, 1, 3, 7, 8, 9, 17, 67}) {
    Solved(executor(), {scattered(std::vector(count, 13), 6), 13}).expect_all_literal();
  }
}

TEST_P(Spectrum, TakesPointsWithoutHeights) {
  Solved(executor(), {.sets = scattered({53, 20, 53}, 7), .dimensions = 2}).expect_all_literal();
}

// At the shortest range no two points are correlated, and every eigenvalue is -1 / sill.
TEST_P(Spectrum, HoldsAtShortAndLongRanges) {
  for (const Ranges ranges : {Ranges{0.01, 0.01}, Ranges{4, 4}, Ranges{4, 150}, Ranges{900, 700}}) {
    Solved(executor(), {.sets = scattered({53, 30}, 8), .ranges = ranges}).expect_all_literal();
  }
}

TEST_P(Spectrum, SeparatesTheRepeatedEigenvaluesOfASquareGrid) {
  PointSet grid;
  for (int row = 0; row < 7; ++row) {
    for (int column = 0; column < 7; ++column) grid.points.push_back({10.0 * row, 10.0 * column, 0});
  }
  Solved(executor(), {.sets = {grid}, .ranges = {25, 25}}).expect_all_literal();
}

// The gaps between paired eigenvalues sweep across the one at which the CPU changes its method.
TEST_P(Spectrum, SeparatesNearlyRepeatedEigenvalues) {
  Dice dice(12);
  Batch batch{.ranges = {25, 25}};
  for (int digits = 1; digits <= 13; ++digits) {
    const auto shaken = [&](int place) { return 10.0 * place + std::pow(0.1, digits) * dice.normal(); };
    PointSet& grid = batch.sets.emplace_back();
    for (int row = 0; row < 5; ++row) {
      for (int column = 0; column < 5; ++column) grid.points.push_back({shaken(row), shaken(column), 0});
    }
  }
  Solved(executor(), batch).expect_all_literal();
}

TEST_P(Spectrum, GivesABadSetItsStatusAndZerosAndSparesTheRest) {
  for (const int n : {9, 53, 141, 245}) {
    const std::vector<BadSet> bad = unsolvable_sets(n);
    Batch batch;
    for (const BadSet& fault : bad) batch.sets.insert(batch.sets.end(), {fault.set, scattered(std::min(n, 60), 10)});
    const Solved solved(executor(), batch);
    for (Index i = 0; i < std::ssize(bad); ++i) {
      SCOPED_TRACE(testing::Message() << bad[i].what << ", n = " << n);
      solved.expect_failure(2 * i, bad[i].status);
      solved.expect_literal(2 * i + 1);
    }
  }
}

TEST_P(Spectrum, Sanitize) {
  for (const int n : {21, 53, 141}) Solved(executor(), {scattered({n, 6}, 11)}).expect_all_literal();
}

}  // namespace
}  // namespace facewright::test
