#include "facewright/modes.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "facewright/error.hpp"
#include "host/kriging/grid_bound.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/point_sets.hpp"

namespace facewright::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

FW_BACKEND_SUITE(DenseModes);

/// The nodes of a grid within an ellipse the size of a face, each moved by up to `jitter` steps.
PointSet gridded(double step, double jitter = 0, double width = 100) {
  Dice dice(7);
  PointSet set;
  const int reach = static_cast<int>(60 / step);
  for (int i = -reach; i <= reach; ++i) {
    for (int j = -reach; j <= reach; ++j) {
      if (std::hypot(i * step / 60, j * step / (width / 2)) >= 1) continue;
      set.points.push_back({step * (i + dice.uniform(-jitter, jitter)), step * (j + dice.uniform(-jitter, jitter)), 0});
    }
  }
  return set;
}

std::vector<Modes> modes_of(const Executor& executor, const std::vector<PointSet>& sets,
                            const ModeOptions& options = {}, Ranges ranges = thesis_ranges) {
  std::vector<DenseSet> borrowed(sets.size());
  std::ranges::transform(sets, borrowed.begin(), [](const PointSet& set) { return DenseSet{set.points, set.sill}; });
  return bending_modes(executor, borrowed, ranges, options);
}

/// Each against its own size.
double worst_relative_error(std::span<const double> found, std::span<const double> expected) {
  std::vector<double> ratios(found.size());
  std::ranges::transform(found, expected, ratios.begin(), std::divides());
  return largest_difference(ratios, std::vector<double>(expected.size(), 1));
}

void expect_ends_of(const std::vector<double>& spectrum, const Modes& modes, const ModeOptions& options) {
  ASSERT_EQ(modes.status, Status::ok);
  const auto first = [&](const auto& start, Index count) {
    return std::vector<double>(start, start + std::min(count, std::ssize(spectrum)));
  };
  EXPECT_LT(worst_relative_error(modes.leading.values, first(spectrum.begin(), options.leading)), 1e-8);
  EXPECT_LT(worst_relative_error(modes.global.values, first(spectrum.rbegin(), options.global)), 1e-8);
}

/// Tied vectors are not unique, so they are held to what defines them.
void expect_mode_vectors(const Matrix& energy, const ModeSeries& series) {
  ASSERT_EQ(series.vectors.rows, std::ssize(series.values));
  const auto dot = [](auto a, auto b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); };
  for (Index k = 0; k < series.vectors.rows; ++k) {
    const auto vector = series.vectors.row(k);
    std::vector<double> image(energy.rows);
    for (Index i = 0; i < energy.rows; ++i) image[i] = dot(energy.row(i), vector) / series.values[k];
    EXPECT_LT(largest_difference(image, vector), 1e-6) << "mode " << k;
    EXPECT_GT(std::ranges::max(vector), (1 - 1e-6) * largest_magnitude(vector));
    for (Index other = 0; other <= k; ++other)
      EXPECT_NEAR(dot(vector, series.vectors.row(other)), other == k ? 1 : 0, 1e-10);
  }
}

std::vector<double> literal_spectrum(const Matrix& energy) {
  std::vector<double> values = decompose(energy).values;
  values.resize(energy.rows - 3);
  return values;
}

void expect_literal_modes(const Executor& executor, const std::vector<PointSet>& sets, const ModeOptions& options,
                          Ranges ranges = thesis_ranges) {
  const std::vector<Modes> found = modes_of(executor, sets, options, ranges);
  for (std::size_t i = 0; i < sets.size(); ++i) {
    SCOPED_TRACE(testing::Message() << "n = " << sets[i].size());
    const Matrix energy = literal_energy(sets[i].points, sets[i].sill, ranges);
    expect_ends_of(literal_spectrum(energy), found[i], options);
    if (!options.vectors) continue;
    expect_mode_vectors(energy, found[i].leading);
    expect_mode_vectors(energy, found[i].global);
  }
}

TEST_P(DenseModes, MatchTheLiteralInverseInABatchOfMixedSizes) {
  expect_literal_modes(executor(), {scattered(110, 1), gridded(7), scattered(6, 2), scattered(64, 3), scattered(63, 4)},
                       {.vectors = true});
}

TEST_P(DenseModes, FindBothCopiesOfTiedModes) {
  const PointSet disc = gridded(10, 0, 120);
  expect_literal_modes(executor(), {disc}, {.leading = 9, .global = 2, .vectors = true}, {30, 30});
  const std::vector<double> global =
      modes_of(executor(), {disc}, {.leading = 0, .global = 5}, {30, 30})[0].global.values;
  EXPECT_NE(std::ranges::adjacent_find(global, [](double a, double b) { return std::abs(a / b - 1) < 1e-10; }),
            global.end());
}

TEST_P(DenseModes, TakeAnyRange) {
  // With no two points in range, R is the identity and every mode ties.
  for (const Ranges ranges : {Ranges{5, 5}, {400, 300}})
    expect_literal_modes(executor(), {gridded(10)}, {.vectors = true}, ranges);
}

TEST_P(DenseModes, GiveTheWholeSpectrum) {
  for (const PointSet& set : {scattered(4, 1), scattered(49, 1), scattered(50, 1), scattered(97, 1), gridded(7.5)}) {
    const Modes found = whole_spectrum(executor(), {set.points, set.sill}, thesis_ranges);
    const std::vector<double> expected = literal_spectrum(literal_energy(set.points, set.sill, thesis_ranges));
    EXPECT_LT(worst_relative_error(found.leading.values, expected), 1e-10) << "n = " << set.size();
  }
}

TEST_P(DenseModes, SetBadSetsAsideAndFinishTheRest) {
  std::vector<BadSet> bad = unsolvable_sets(70);
  bad.push_back({"all but coincident", scattered(70, 2), Status::coincident_points});
  bad.back().set.points[40] = {bad.back().set.points[3].x + 1e-11, bad.back().set.points[3].y, 0};
  std::vector<PointSet> sets = {scattered(80, 5)};
  for (const BadSet& each : bad) sets.push_back(each.set);
  const std::vector<Modes> found = modes_of(executor(), sets);
  expect_ends_of(literal_spectrum(literal_energy(sets[0].points, sets[0].sill, thesis_ranges)), found[0], {});
  for (std::size_t i = 0; i < bad.size(); ++i) {
    SCOPED_TRACE(bad[i].what);
    EXPECT_EQ(found[i + 1].status, bad[i].status);
    EXPECT_TRUE(found[i + 1].leading.values.empty() && found[i + 1].global.values.empty());
    EXPECT_EQ(whole_spectrum(executor(), {bad[i].set.points, bad[i].set.sill}, thesis_ranges).status, bad[i].status);
  }
}

TEST_P(DenseModes, GoInGroupsThatFitTheMemory) {
  expect_literal_modes(open({.working_memory = 600'000}), scattered({70, 90, 80, 75, 85}, 6),
                       {.leading = 2, .global = 0});
}

TEST_P(DenseModes, RefuseWhatCannotFitAndSayWhatItNeeds) {
  const Executor small = open({.working_memory = std::size_t{64} << 20});
  const PointSet set = gridded(1);
  EXPECT_THAT([&] { modes_of(small, {set}); },
              ThrowsMessage<OptionError>(testing::ContainsRegex("points need 1[0-9][0-9] MiB .* only 64 MiB")));
  EXPECT_THAT([&] { whole_spectrum(small, {set.points, 1}, thesis_ranges); },
              ThrowsMessage<OptionError>(HasSubstr("points need")));
  EXPECT_EQ(small.traffic().uploaded, 0);
}

TEST_P(DenseModes, SanitizeTheTileKernels) {
  EXPECT_EQ(modes_of(executor(), {scattered(100, 1), scattered(70, 2)}, {.leading = 1, .global = 1})[1].status,
            Status::ok);
}

// The two routes share only the matrix's entries: one iterates on a factor, and the other reduces the dense matrix.
TEST_P(DenseModes, LargeCrowdedSpectraMatchTheDenseRoute) {
  // Jitter hides the grid, so the shift has to be found on the way. A close pair keeps any shift from helping.
  std::vector<PointSet> sets = {gridded(4), gridded(4, 0.03), gridded(4)};
  sets[2].points.push_back({0.001, 0, 0});
  const std::vector<Modes> found = modes_of(executor(), sets, {.global = 0}, {90, 70});
  for (std::size_t i = 0; i < sets.size(); ++i) {
    expect_ends_of(whole_spectrum(cpu(), {sets[i].points, sets[i].sill}, {90, 70}).leading.values, found[i],
                   {.global = 0});
  }
}

TEST(ScanDensity, LargeSetsOf3000MatchTheDenseRoute) {
  for (const PointSet& set : {gridded(1.77), scattered(3000, 1)}) {
    const std::vector<double> spectrum = whole_spectrum(cpu(), {set.points, set.sill}, thesis_ranges).leading.values;
    const ModeOptions options{.leading = 12, .global = 12};
    expect_ends_of(spectrum, modes_of(cpu(), {set}, options)[0], options);
  }
}

TEST(ScanDensity, LargeResultsIgnoreThreadsAndTheOrderOfPoints) {
  PointSet set = scattered(1500, 3);
  const auto solve = [&](int threads) {
    const Executor executor = cpu({.threads = threads});
    const Modes ends = modes_of(executor, {set})[0];
    return std::array{ends.leading.values, ends.global.values,
                      whole_spectrum(executor, {set.points, 1}, thesis_ranges).leading.values};
  };
  const auto alone = solve(1);
  std::ranges::reverse(set.points);
  EXPECT_EQ(solve(0), alone);
}

TEST(ScanDensity, TheGridBoundLiesJustBelowTheSpectrum) {
  const PointSet set = gridded(4);
  const double least = -1 / whole_spectrum(cpu(), {set.points, 1}, thesis_ranges).leading.values.at(0);
  EXPECT_THAT(grid_eigenvalue_bound(set.points, thesis_ranges) / least,
              testing::AllOf(testing::Gt(0.9), testing::Lt(1)));
  EXPECT_EQ(grid_eigenvalue_bound(scattered(500, 1).points, thesis_ranges), 0);
}

TEST(ScanDensity, RefusesWhatIsPastItsLimits) {
  EXPECT_THROW(modes_of(cpu(), {}, {.leading = max_mode_count + 1}), OptionError);
  EXPECT_THROW(modes_of(cpu(), {}, {}, {0, 1}), OptionError);
  const PointSet set{std::vector<Point>(max_mode_points + 1)};
  EXPECT_EQ(modes_of(cpu(), {set})[0].status, Status::too_many_points);
  EXPECT_EQ(whole_spectrum(cpu(), {std::span(set.points).first(max_spectrum_points + 1), 1}, thesis_ranges).status,
            Status::too_many_points);
}

TEST(ScanDensity, StopsWhenAsked) {
  std::stop_source source;
  const Executor executor =
      cpu({.on_progress = [&](const Progress&) { source.request_stop(); }, .stop = source.get_token()});
  EXPECT_THROW(modes_of(executor, scattered({300, 300, 300, 300}, 1)), Cancelled);
}

}  // namespace
}  // namespace facewright::test
