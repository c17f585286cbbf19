#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/point_sets.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Energy);

/// The lower triangle, and then zeros.
std::vector<double> expected_row(const PointSet& set, Ranges ranges, Index length) {
  const Matrix energy = literal_energy(set.points, set.sill, ranges);
  std::vector<double> row;
  for (Index i = 0; i < energy.rows; ++i) row.insert(row.end(), energy.row(i).begin(), energy.row(i).begin() + i + 1);
  row.resize(length);
  return row;
}

void expect_literal_inverse(const Energies& found, const Batch& batch, Index i) {
  SCOPED_TRACE(testing::Message() << "set " << i << " of " << batch.sets.size() << ", n = " << batch.sets[i].size());
  EXPECT_EQ(found.statuses[i], Status::ok);
  EXPECT_LT(relative_error(found.packed.row(i), expected_row(batch.sets[i], batch.ranges, found.packed.columns)), 1e-9);
}

void expect_literal_inverses(const Executor& executor, const Batch& batch) {
  const Energies found = energies_of(executor, batch);
  for (Index i = 0; i < std::ssize(batch.sets); ++i) expect_literal_inverse(found, batch, i);
}

TEST_P(Energy, EqualsTheLiteralInverseAtEverySmallSize) {
  for (const int n : small_sizes()) expect_literal_inverses(executor(), {scattered({n, n}, 1)});
}

TEST_P(Energy, EqualsTheLiteralInverseAtLargeSizes) {
  for (const int n : large_sizes()) expect_literal_inverses(executor(), {{scattered(n, 2)}});
}

TEST_P(Energy, TakesMixedSizesInOneBatch) {
  expect_literal_inverses(executor(), {scattered({53, 4, 17, 52, 5, 32, 33, 53, 8, 41, 6}, 3)});
  expect_literal_inverses(executor(), {scattered({141, 4, 128, 53, 97}, 4), 150});
  expect_literal_inverses(executor(), {scattered({53, 245, 4}, 5)});
}

TEST_P(Energy, TakesAnyNumberOfSets) {
  for (const int count : {0, 1, 3, 7, 8, 9, 17, 67}) {
    expect_literal_inverses(executor(), {scattered(std::vector(count, 13), 6), 13});
  }
}

TEST_P(Energy, TakesPointsWithoutHeights) {
  expect_literal_inverses(executor(), {.sets = scattered({53, 20, 53}, 7), .dimensions = 2});
}

TEST_P(Energy, HoldsAtShortAndLongRanges) {
  for (const Ranges ranges : {Ranges{0.01, 0.01}, Ranges{4, 150}, Ranges{900, 700}}) {
    expect_literal_inverses(executor(), {.sets = scattered({53, 30}, 8), .ranges = ranges});
  }
}

TEST_P(Energy, DoesNotDependOnTheOriginOrTheUnit) {
  const PointSet set = scattered(53, 9);
  for (const double scale : {1e-3, 1e3}) {
    PointSet moved = set;
    for (Point& point : moved.points) point = {scale * (point.x + 3000), scale * (point.y - 5000), 0};
    const Energies found =
        energies_of(executor(), {.sets = {moved}, .ranges = {scale * thesis_ranges.x, scale * thesis_ranges.y}});
    EXPECT_LT(relative_error(found.packed.row(0), expected_row(set, thesis_ranges, packed_size(53))), 1e-9);
  }
}

TEST_P(Energy, GivesABadSetItsStatusAndZerosAndSparesTheRest) {
  for (const int n : {9, 53, 141, 245}) {
    const std::vector<BadSet> bad = unsolvable_sets(n);
    Batch batch;
    for (const BadSet& fault : bad) batch.sets.insert(batch.sets.end(), {fault.set, scattered(std::min(n, 60), 10)});
    const Energies found = energies_of(executor(), batch);
    for (Index i = 0; i < std::ssize(bad); ++i) {
      SCOPED_TRACE(testing::Message() << bad[i].what << ", n = " << n);
      EXPECT_EQ(found.statuses[2 * i], bad[i].status);
      EXPECT_EQ(largest_magnitude(found.packed.row(2 * i)), 0);
      expect_literal_inverse(found, batch, 2 * i + 1);
    }
  }
}

TEST_P(Energy, RefusesBadRangesAndShapes) {
  for (const Ranges ranges : {Ranges{0, 20}, Ranges{20, -1}, Ranges{not_a_number, 20}}) {
    EXPECT_THROW(energies_of(executor(), {.sets = {scattered(9, 1)}, .ranges = ranges}), OptionError);
  }
  EXPECT_THROW(energies_of(executor(), {{scattered(3, 1)}}), OptionError);

  Buffer<double> coordinates(executor(), 30), sills(executor(), 1), too_short(executor(), packed_size(10) - 1);
  Buffer<Status> statuses(executor(), 1);
  EXPECT_THROW(energy_matrices(executor(), {coordinates, 1, 10}, {sills, thesis_ranges}, too_short, statuses),
               OptionError);
}

TEST_P(Energy, Sanitize) {
  for (const int n : {21, 53, 141, 245}) expect_literal_inverses(executor(), {scattered({n, 6, n - 2}, 11)});
}

}  // namespace
}  // namespace facewright::test
