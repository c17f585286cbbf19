#include <gmock/gmock.h>

#include <random>

#include "facewright/facewright.hpp"
#include "kernels/math/point.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/shared_data.hpp"

namespace facewright {
namespace {

using namespace kernels;
using testing::HasSubstr;

double rms_between(const std::vector<Point>& first, const std::vector<Point>& second) {
  double squares = 0;
  for (std::size_t i = 0; i < first.size(); ++i) squares += squared_norm(first[i] - second.at(i));
  return std::sqrt(squares / static_cast<double>(first.size()));
}

double gap_to_line(const std::vector<Point>& line, Point point) {
  double least = infinity;
  for (std::size_t i = 0; i < line.size(); ++i)
    least = std::min(least, distance_to_segment(point, line[i], line[(i + 1) % line.size()]));
  return least;
}

double rms_off(const Mesh& mesh, const std::vector<Point>& points) {
  std::vector<Point> feet;
  for (const SurfacePoint& foot : Bvh(test::cpu(), mesh).closest_points(points)) feet.push_back(foot.point);
  return rms_between(points, feet);
}

/// The thesis's rule, measured from the landmarks; and that the area can be prepared as a traced one is.
void expect_follows_rule(const SealDrawing& drawing, const Mesh& mesh, const FaceLandmarks& marks) {
  const std::vector<Point>& line = drawing.area.seal;
  EXPECT_LT(norm(line.front() - marks[landmark::sellion]), 6);
  EXPECT_NEAR(gap_to_line(line, marks[landmark::cheilion_right]), 31.8, 6);
  EXPECT_NEAR(gap_to_line(line, marks[landmark::cheilion_left]), 31.8, 6);
  EXPECT_NEAR(norm(line[line.size() / 2] - marks[landmark::gnathion]), 25.4, 6);
  EXPECT_LT(rms_off(mesh, line), 0.15);
  EXPECT_LT(rms_off(mesh, drawing.area.delineators), 0.15);
  EXPECT_EQ(describe_doubts(drawing.quality), "");

  Population one;
  one.add("drawn", drawing.area);
  const Inspection inspection = inspect_face(test::cpu(), one);
  EXPECT_EQ(describe(inspection.repairs), "");
  EXPECT_LT(inspection.oriented.seal[line.size() / 4].y, 0);
  EXPECT_LT(dot(line[line.size() / 4] - line[0], marks[landmark::cheilion_right] - marks[landmark::cheilion_left]), 0);
}

class DrawSeal : public testing::Test {
 protected:
  SealDrawing draw(const SealOptions& options = {}) const { return draw_seal(test::cpu(), mesh, marks, options); }

  void expect_set_aside(const char* cause) const {
    EXPECT_THAT([&] { draw(); }, testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  }

  template <class Where>
  void cut_out(Where where) {
    std::erase_if(mesh.triangles, [&](Triangle triangle) { return where(mesh.vertices[triangle.a]); });
  }

  test::MadeUpHead head;
  Mesh mesh = head.mesh();
  FaceLandmarks marks = head.landmarks();
  const SealDrawing usual = draw();
  const std::vector<Point>& line = usual.area.seal;
};

TEST_F(DrawSeal, FollowsTheRuleOfTheThesis) { expect_follows_rule(usual, mesh, marks); }

TEST_F(DrawSeal, IsTheSameInAnotherPoseAtAnotherDensityAndOnACloud) {
  const auto turned = [](Point p) { return Point{0.6 * p.y - 0.8 * p.z + 500, 0.8 * p.y + 0.6 * p.z, p.x - 70}; };
  std::vector<Point> expected = line;
  std::ranges::transform(expected, expected.begin(), turned);
  std::ranges::transform(marks, marks.begin(), turned);
  for (const double spacing : {1.0, 2.5}) {
    mesh = head.mesh(spacing);
    std::ranges::transform(mesh.vertices, mesh.vertices.begin(), turned);
    EXPECT_LT(rms_between(draw().area.seal, expected), 0.5) << spacing;
  }
  mesh.triangles.clear();
  EXPECT_LT(rms_between(draw().area.seal, expected), 0.5);
}

TEST_F(DrawSeal, IsNotMovedByMisplacedLandmarksOrByNasionAndMenton) {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 1.5);
  for (int take = 0; take < 3; ++take) {
    marks = head.landmarks();
    for (Point& mark : marks) mark = mark + Point{noise(random), noise(random), noise(random)};
    EXPECT_LT(rms_between(draw().area.seal, line), 0.3);
  }
  marks[landmark::sellion] = head.skin(47, 0);
  marks[landmark::gnathion] = head.skin(-46, 0);
  EXPECT_LT(rms_between(draw().area.seal, line), 0.3);
}

TEST_F(DrawSeal, BridgesSmallHolesAndIgnoresSpikesAndInnerSurfaces) {
  cut_out([&](Point p) { return norm(p - line[40]) < 5; });
  Point& spike = *std::ranges::min_element(mesh.vertices, {}, [&](Point p) { return norm(p - line[120]); });
  spike = 1.2 * spike;
  const auto shift = static_cast<std::int32_t>(mesh.vertices.size());
  const Mesh inner = head.mesh();
  for (const Point vertex : inner.vertices) mesh.vertices.push_back(0.97 * vertex);
  for (const auto [a, b, c] : inner.triangles) {
    if (std::abs(inner.vertices[a].y) < 30) mesh.triangles.push_back({a + shift, b + shift, c + shift});
  }
  const SealDrawing drawing = draw();
  EXPECT_LT(rms_between(drawing.area.seal, line), 0.1);
  EXPECT_NEAR(drawing.quality.bridged, 14, 6);
  EXPECT_EQ(drawing.quality.spikes, 1);
}

TEST_F(DrawSeal, IgnoresStrayPointsInACloud) {
  mesh = {head.mesh(2.5).vertices};
  const std::vector<Point> clean = draw().area.seal;
  for (const int place : {30, 45, 60, 100, 115, 130}) mesh.vertices.push_back(line[place] + 3.5 * unit(line[place]));
  const SealDrawing drawing = draw();
  EXPECT_LT(rms_between(drawing.area.seal, clean), 0.05);
  EXPECT_EQ(describe_doubts(drawing.quality), "");
}

TEST_F(DrawSeal, FlagsStubbleUnderTheLine) {
  std::mt19937 random(1);
  std::normal_distribution<double> stubble(1, 0.01);
  for (Point& vertex : mesh.vertices) vertex = (norm(vertex - line[60]) < 15 ? stubble(random) : 1) * vertex;
  const SealDrawing drawing = draw();
  EXPECT_THAT(describe_doubts(drawing.quality), HasSubstr("rough skin"));
  EXPECT_NEAR(drawing.quality.rough, 30, 15);
  EXPECT_LT(rms_between(drawing.area.seal, line), 0.5);
}

TEST_F(DrawSeal, SetsAsideAScanThatDoesNotCoverTheLine) {
  const SealDrawing above = draw({SealLine::above_chin});
  cut_out([&](Point p) { return p.x < marks[landmark::gnathion].x - 3; });
  expect_set_aside("does not cover the line under the chin");
  EXPECT_LT(rms_between(draw({SealLine::above_chin}).area.seal, above.area.seal), 1);
  EXPECT_GT(above.area.seal[drawn_seal_points / 2].x, marks[landmark::gnathion].x + 10);
  EXPECT_GT(above.area.delineators.back().x, above.area.seal[drawn_seal_points / 2].x);

  mesh = head.mesh();
  cut_out([&](Point p) { return norm(p - line[52]) < 13; });
  expect_set_aside("left jaw");
}

TEST_F(DrawSeal, SaysWhatWouldExplainLandmarksThatDoNotSuitTheScan) {
  using namespace landmark;
  std::swap(marks[sellion], marks[pronasale]);
  expect_set_aside("sellion is not above pronasale");
  marks = head.landmarks();
  for (Point& mark : marks) mark.y = -mark.y;
  expect_set_aside("right and left are swapped");
  for (Point& mark : marks) mark.x = -mark.x;
  for (Point& mark : marks) mark.y -= 30;
  for (Point& vertex : mesh.vertices) vertex.y += 30;
  expect_set_aside("RAS and LPS");
  marks = head.landmarks();
  mesh = head.mesh();
  for (Point& vertex : mesh.vertices) vertex = 0.001 * vertex;
  expect_set_aside("multiplied by 0.001");
}

/// An oval round the nose and mouth, anticlockwise from the cheek.
std::vector<Point> oval_on(const test::MadeUpHead& head) {
  std::vector<Point> oval(40);
  for (int k = 0; k < 40; ++k) oval[k] = head.skin(4 - 34 * std::sin(k * 0.157), 36 * std::cos(k * 0.157));
  return oval;
}

TEST_F(DrawSeal, CarriesATemplateToTheSamePlacesOnAnotherFace) {
  const SealOptions options{.seal_template = make_seal_template(test::cpu(), mesh, marks, oval_on(head))};
  const std::vector<Point> own = draw(options).area.seal;
  for (const Point point : oval_on(head)) EXPECT_LT(gap_to_line(own, point), 0.3);
  EXPECT_LT(norm(own[0] - head.skin(38, 0)), 1);
  EXPECT_LT(own[drawn_seal_points / 4].y, 0);

  const test::MadeUpHead other{1.12, 0.93};
  const std::vector<Point> carried = draw_seal(test::cpu(), other.mesh(), other.landmarks(), options).area.seal;
  double squares = 0;
  for (const Point point : oval_on(other)) squares += square(gap_to_line(carried, point));
  EXPECT_LT(std::sqrt(squares / 40), 2.5);

  std::vector<Point> half = oval_on(head);
  half.resize(18);
  EXPECT_THROW(make_seal_template(test::cpu(), mesh, marks, half), InputError);
}

using RealScans = test::SharedDataTest;

TEST_F(RealScans, GetLinesThatFollowTheRule) {
  for (const char* name :
       {"single/james.obj", "composites/f18.ply", "composites/f66.ply", "composites/m36.ply", "composites/m66.ply"}) {
    SCOPED_TRACE(name);
    std::filesystem::path file = data("scans") / name;
    const Mesh mesh = read_mesh(test::cpu(), file).mesh;
    const FaceLandmarks marks = match_landmarks(read_landmarks(file.replace_extension(".csv"))[0].landmarks);
    expect_follows_rule(draw_seal(test::cpu(), mesh, marks), mesh, marks);
  }
}

}  // namespace
}  // namespace facewright
