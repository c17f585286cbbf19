// The figures of Piccus et al. (1993) for face 0002 and the egg.
#include "tests/support/backends.hpp"
#include "tests/support/datasets.hpp"
#include "tests/support/point_sets.hpp"
#include "tests/support/shapes.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Published);

double variance_of_z(const std::vector<Point>& points) {
  const auto n = static_cast<double>(points.size());
  double mean = 0, squares = 0;
  for (const Point& point : points) mean += point.z / n;
  for (const Point& point : points) squares += std::pow(point.z - mean, 2);
  return squares / n;
}

TEST_P(Published, Face0002HasTheSillResidualsAndPairsOfTableC5) {
  const Structures found = structures_of(executor(), {{{all_points(opened(thesis_face("0002-oriented")))}}});
  EXPECT_NEAR(found.structures[0].sill, 14.107, 0.0005);
  EXPECT_EQ(found.variograms[70].pairs, 36);

  SealArea table = thesis_face("0002-residuals");
  table.seal.pop_back();
  std::vector<double> residuals;
  for (const Point& row : all_points(table)) residuals.push_back(row.z);
  EXPECT_LT(largest_difference(found.residuals.row(0), residuals), 0.05);
}

TEST_P(Published, Face0002HasTheEigenvaluesOfAppendixA) {
  const Spectra found = spectra_of(executor(), {{{all_points(thesis_face("0002-sparsed")), 14.107}}}, false);
  const auto table = dataset("face-0002-eigenvalues.csv");
  ASSERT_EQ(table.size(), 50);
  ASSERT_EQ(found.values.columns, 50);
  for (int mode = 0; mode < 50; ++mode) {
    if (table[mode][1].empty()) continue;  // Illegible in the scan
    EXPECT_NEAR(found.values(0, mode) / stod(table[mode][1]), 1, 0.006) << "mode " << mode + 1;
  }
}

// The thesis only plots these (§3.4.3). The figures are from a literal inverse in NumPy, and come in its order.
TEST_P(Published, TheEggsLargestEigenvalueFallsAsItIsStretched) {
  SealArea egg;
  for (const auto& row : dataset("eggs.csv")) {
    if (row[0] == "egg") egg.seal.push_back({stod(row[1]), stod(row[2]), stod(row[3])});
  }
  Batch batch;
  const auto add = [&](auto change) {
    const std::vector<Point> points = with_each_point(egg, change).seal;
    batch.sets.push_back({points, variance_of_z(points)});
  };
  for (const Point scale : {Point{1, 1, 1}, {1.3, 1, 1}, {1, 1.3, 1}, {1.3, 1.3, 1}, {1.3, 1.3, 1.3}}) {
    add([&](Point p) { return Point{scale.x * p.x, scale.y * p.y, scale.z * p.z}; });
  }
  add([](Point p) { return Point{p.x, p.y, p.z == 20 ? 25 : p.z}; });

  const Matrix values = spectra_of(executor(), batch, false).values;
  Index variant = 0;
  for (const double ratio : {0.640, 0.929, 0.618, 0.365, 0.685}) {
    EXPECT_NEAR(values(++variant, 0) / values(0, 0), ratio, 0.0005);
  }
}

}  // namespace
}  // namespace facewright::test
