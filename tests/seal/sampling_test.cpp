#include <gmock/gmock.h>

#include "facewright/density.hpp"
#include "facewright/error.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

/// A prepared face's seal area, and tilted sheets that stand in for its skin.
class Sampling : public testing::Test {
 protected:
  static double sheet(double x, double y) { return 5 + 0.1 * x - 0.05 * y; }

  /// From x = `from` on. Its diagonal passes through nodes of the grid.
  void add_sheet(double from, double rise) {
    const auto first = static_cast<std::int32_t>(corners.size());
    for (const auto& [x, y] : {std::pair{from, -100.0}, {100.0, -100.0}, {100.0, 100.0}, {from, 100.0}}) {
      corners.push_back({x, y, sheet(x, y) + rise});
    }
    mesh.triangles.insert(mesh.triangles.end(), {{first, first + 1, first + 2}, {first, first + 3, first + 2}});
  }

  /// In some scanner's pose.
  std::vector<Point> sample(double step, bool mirror = false) {
    const auto posed = [&](const SealArea& points) {
      Dice dice(4);
      return with_each_point(in_random_pose(points, dice),
                             [&](Point p) { return Point{mirror ? -p.x : p.x, p.y, p.z}; });
    };
    const std::vector<Point> vertices = posed({corners, {}}).seal;
    mesh.vertices.assign(vertices.begin(), vertices.end());
    return sample_seal_area(cpu(), mesh, posed(area), {.mirror = mirror}, {step});
  }

  static SealArea prepared_area() {
    const Population one = simulated({.count = 1});
    return inspect(cpu(), area_of(one, one.faces[0])).oriented;
  }

  SealArea area = prepared_area();
  std::vector<Point> corners;
  Mesh mesh;
};

TEST_F(Sampling, TakesTheFrontmostSheetAtEveryNodeWithinTheLine) {
  add_sheet(-100, 0);
  add_sheet(11, 9);
  add_sheet(-100, -7);
  double doubled_area = 0;
  for (Point from = area.seal.back(); const Point& to : area.seal) {
    doubled_area += from.y * to.x - from.x * to.y;
    from = to;
  }
  for (const bool mirror : {false, true}) {
    const std::vector<Point> nodes = sample(2, mirror);
    EXPECT_NEAR(4.0 * nodes.size() / (doubled_area / 2), 1, 0.01);
    std::vector<double> misses;
    for (const auto [x, y, z] : nodes)
      misses.insert(misses.end(), {std::remainder(x, 2), z - sheet(x, y) - (x > 11 ? 9 : 0)});
    // Preparing a line again smooths it a little more, which moves its frame.
    EXPECT_LT(largest_magnitude(misses), 0.1);
  }
}

TEST_F(Sampling, LeavesOutHolesAndWhatShowsThroughThem) {
  add_sheet(-100, -120);
  EXPECT_THROW(sample(2), InputError);
  add_sheet(-31, 0);
  EXPECT_EQ(std::ranges::min(sample(2), {}, &Point::x).x, -30);
}

/// A rectangle that grows with the face, with a hole in it.
std::vector<Point> bumpy_patch(int face) {
  std::vector<Point> nodes;
  for (int j = -4; j < 4; ++j) {
    for (int i = -5; i < 4 + face % 3; ++i) {
      if (i != 0 || j != 1) nodes.push_back({10.0 * i, 10.0 * j, (1 + face) * std::sin(i * j)});
    }
  }
  return nodes;
}

FW_BACKEND_SUITE(DenseSizing);

TEST_P(DenseSizing, KeepsEachFacesModesAndClustersOnThem) {
  Population population = simulated({.count = 9});
  std::ranges::reverse(population.faces);
  std::vector<SurfaceGrid> surfaces;
  surfaces.reserve(9);
  for (int face = 0; face < 9; ++face) surfaces.emplace_back(bumpy_patch(face), 10);
  for (const bool all : {false, true}) {
    const Sizing sizing = size_population(executor(), population,
                                          quick({.ranges = Ranges{26, 19},
                                                 .features = {FeatureSet::length_width},
                                                 .components = 2,
                                                 .density = DensityOptions{10, {1, all}}}),
                                          {}, surfaces);
    EXPECT_EQ(sizing.candidates.at(1).set, FeatureSet::eigen_inverse);
    for (const Index row : {0, 4}) {
      const std::vector<Point> nodes = bumpy_patch(static_cast<int>(sizing.faces[row].face));
      const auto expected = decompose(literal_energy(nodes, remove_quadratic_trend(nodes).sill, {26, 19})).values;
      const std::size_t last = nodes.size() - 4;
      EXPECT_NEAR(sizing.dense_eigenvalues(row, 0) / expected[0], 1, 1e-8);
      EXPECT_NEAR(sizing.dense_eigenvalues(row, all ? last : 1) / expected[last], 1, 1e-8);
    }
  }
  EXPECT_THROW(size_population(executor(), population, quick({.density = DensityOptions{}})), OptionError);
}

}  // namespace
}  // namespace facewright::test
