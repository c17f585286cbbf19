#include "facewright/closest_points.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "facewright/error.hpp"
#include "kernels/math/point.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/meshes.hpp"

namespace facewright {
namespace {

using namespace kernels;
using testing::ElementsAre;

FW_BACKEND_SUITE(ClosestPoints);

/// By another route than the product's: the plane's distance if the point is within all three sides.
double distance_by_sides(Point p, Point a, Point b, Point c) {
  const Point normal = cross(b - a, c - a);
  const auto is_within = [&](Point from, Point to) { return dot(cross(to - from, p - from), normal) > 0; };
  if (is_within(a, b) && is_within(b, c) && is_within(c, a)) return std::abs(dot(p - a, unit(normal)));
  return std::min({distance_to_segment(p, a, b), distance_to_segment(p, b, c), distance_to_segment(p, c, a)});
}

/// Waves with a hole, a spike, a fin, and triangles that are points, lines and copies.
Mesh battered_sheet(double scale) {
  Mesh mesh = test::grid_mesh(24, 24, [=](int i, int j) {
    return scale * Point{1.0 * i, 1.0 * j, i == 7 && j == 9 ? 15 : 2 * std::sin(0.5 * i) * std::cos(0.4 * j)};
  });
  mesh.triangles.erase(mesh.triangles.begin() + 500, mesh.triangles.begin() + 510);
  mesh.vertices.push_back(scale * Point{12, 12, -9});
  mesh.triangles.insert(mesh.triangles.end(), {{300, 301, 576}, {5, 5, 5}, {40, 90, 90}, {0, 2, 4}});
  mesh.triangles.insert(mesh.triangles.end(), 300, mesh.triangles[77]);
  return mesh;
}

void expect_exact(const Executor& executor, const Mesh& mesh, double scale) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> across(-4, 28), height(-6, 6);
  std::vector<Point> queries(100);
  for (Point& query : queries) query = scale * Point{across(random), across(random), height(random)};
  const Array<SurfacePoint> found = Bvh(executor, mesh).closest_points(queries);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    double least = infinity;
    for (const auto [a, b, c] : mesh.triangles) {
      least = std::min(least, distance_by_sides(queries[i], mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]));
    }
    const auto& [point, distance, weights, triangle] = found[i];
    const auto [a, b, c] = mesh.triangles.at(triangle);
    const Point rebuilt = weights[0] * mesh.vertices[a] + weights[1] * mesh.vertices[b] + weights[2] * mesh.vertices[c];
    EXPECT_NEAR(distance, least, 1e-12 * scale);
    EXPECT_NEAR(norm(queries[i] - point), least, 1e-12 * scale);
    EXPECT_NEAR(norm(rebuilt - point), 0, 1e-12 * scale);
    EXPECT_GE(std::min({weights[0], weights[1], weights[2]}), 0);
  }
}

TEST_P(ClosestPoints, MatchASearchOfEveryTriangleAtAnyScale) {
  for (const double scale : {1e-9, 1e-3, 1.0, 1e3}) expect_exact(executor(), battered_sheet(scale), scale);
}

TEST_P(ClosestPoints, SurviveStrayTrianglesAtEveryDistance) {
  Mesh mesh = battered_sheet(1);
  for (int power = 5; power < 150; ++power) {
    const auto stray = static_cast<std::int32_t>(mesh.vertices.size());
    mesh.vertices.push_back({std::ldexp(1, power), 0, 0});
    mesh.triangles.push_back({stray, stray, stray});
  }
  expect_exact(executor(), mesh, 1);
}

TEST_P(ClosestPoints, OfVerticesAreThemselvesUnderSanitizers) {
  Mesh mesh = battered_sheet(0.1);
  for (const bool is_cloud : {false, true}) {
    if (is_cloud) mesh.triangles.clear();
    const Array<SurfacePoint> found = Bvh(executor(), mesh).closest_points(mesh.vertices);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(found[i].distance, 0);
      EXPECT_EQ(found[i].point, mesh.vertices[i]);
    }
  }
}

TEST_P(ClosestPoints, AreOnlyFoundWithinReach) {
  const Bvh bvh(executor(), {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}}});
  const auto found = bvh.closest_points(std::vector<Point>{{1, 2, 3}, {1, 2, 6}, {NAN, 0, 0}}, 5);
  EXPECT_EQ(found[0].distance, 3);
  EXPECT_THAT(found[0].weights, ElementsAre(0.25, 0.25, 0.5));
  EXPECT_EQ(found[1].triangle, -1);
  EXPECT_EQ(found[2].triangle, -1);
  EXPECT_TRUE(bvh.closest_points({}).empty());
  EXPECT_THROW(Bvh(executor(), Mesh{}), InputError);
  EXPECT_THROW(Bvh(executor(), Mesh{{{0, 0, 0}}, {{0, 0, 1}}}), InputError);
}

TEST(OpenEdges, HoldThePointsOfQueriesOverHolesAndOffTheSide) {
  Mesh mesh = test::grid_mesh(4, 4, [](int i, int j) { return Point{1.0 * i, 1.0 * j, 0}; });
  mesh.triangles.erase(mesh.triangles.begin() + 8, mesh.triangles.begin() + 10);  // The middle cell
  mesh.vertices.push_back(mesh.vertices[0]);                                      // A seam, such as a texture leaves
  mesh.triangles[0].a = 16;
  const OpenEdges edges(mesh);
  std::vector<bool> held;
  const std::vector<Point> queries = {{0.3, 0.6, 1}, {0.5, 0.5, 1}, {1.5, 1.4, 1}, {-1, 0.5, 0}, {-1, 1, 0}, {4, 4, 0}};
  for (const SurfacePoint& point : Bvh(test::cpu(), mesh).closest_points(queries)) held.push_back(edges.hold(point));
  EXPECT_THAT(held, ElementsAre(false, false, true, true, true, true));
}

}  // namespace
}  // namespace facewright
