#include "facewright/plug.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <numbers>

#include "facewright/closest_points.hpp"
#include "facewright/error.hpp"
#include "host/io/shell_table.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/datasets.hpp"
#include "tests/support/made_up_scan.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/solids.hpp"

namespace facewright {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Executor& plug_cpu() {
  static const Executor executor({.device = Device::cpu, .threads = 1});
  return executor;
}

SealArea prepared_thesis_face(const std::string& name = "0002-raw") {
  return prepare_plug_face(plug_cpu(), test::thesis_face(name)).area;
}

PlugFace scanned_face(const test::MadeUpHead& head, SealLine line = SealLine::under_chin) {
  SealDrawing drawing = draw_seal(plug_cpu(), head.mesh(2), head.landmarks(), {.line = line});
  return prepare_plug_face(plug_cpu(), drawing.area, std::move(drawing.surface));
}

struct PlugParts {
  Mesh cavity, band, shell;

  explicit PlugParts(const Plug& plug) {
    for (Mesh& piece : test::cut_along(plug.mesh, {plug.inner, plug.outer})) {
      const auto touches = [&](const std::vector<Point>& loop) {
        return std::ranges::contains(piece.vertices, loop[0]);
      };
      (!touches(plug.outer) ? cavity : touches(plug.inner) ? band : shell) = std::move(piece);
    }
  }
};

/// Those that lie under the cavity, away from its rim.
std::vector<Point> features_among(std::span<const Point> points, const Plug& plug) {
  std::vector<Point> features;
  const double lowest = bounding_box(plug.inner).low.z;
  std::ranges::copy_if(points, std::back_inserter(features), [&](Point p) {
    bool is_within = false;
    for (Point from = plug.inner.back(); const Point to : plug.inner) {
      is_within ^= (from.y > p.y) != (to.y > p.y) && p.x < from.x + (p.y - from.y) / (to.y - from.y) * (to.x - from.x);
      from = to;
    }
    return p.z > lowest && is_within && test::distance_to_polygon(p, plug.inner) > 6;
  });
  return features;
}

double least_upwardness(const Mesh& shell, std::span<const Point> apart_from) {
  double least = 1;
  for (const Triangle t : shell.triangles) {
    const double up = test::upwardness(shell, t);
    const auto is_left_out = [&](int corner) { return std::ranges::contains(apart_from, shell.vertices[corner]); };
    if (up < least && !is_left_out(t.a) && !is_left_out(t.b) && !is_left_out(t.c)) least = up;
  }
  return least;
}

/// `face` holds points of the skin, at the plug's scale, as does `seal`.
void expect_sound_plug(const Plug& plug, std::span<const Point> seal, std::span<const Point> face) {
  ASSERT_EQ(test::solid_fault(plug.mesh), "");
  for (const auto [x, y, z] : plug.mesh.vertices) ASSERT_TRUE(float(x) == x && float(y) == y && float(z) == z);
  EXPECT_NEAR(plug.figures.volume, test::volume_of(plug.mesh), 1e-3);

  const PlugParts parts(plug);
  for (const Point point : seal) ASSERT_LE(test::distance_to_polygon(point, plug.seal), 0.13);
  EXPECT_EQ(test::cut_along(parts.band, {plug.seal}).size(), 2);

  const std::vector<Point> features = features_among(face, plug);
  ASSERT_GE(features.size(), 2);
  EXPECT_GE(test::least_distance(features, parts.cavity), 2);
  const Point tip = std::ranges::max(features, {}, &Point::z);
  EXPECT_GT(test::heights_over(plug.mesh, tip.x, tip.y).at(0), tip.z + 2);

  const double wall = test::least_distance(parts.cavity.vertices, parts.shell);
  EXPECT_GE(wall, 6);
  EXPECT_NEAR(plug.figures.least_wall, wall, 0.1);
  EXPECT_GE(least_upwardness(parts.shell, plug.outer), 0);
}

void expect_sound_plug(const Plug& plug, const SealArea& area) { expect_sound_plug(plug, area.seal, area.delineators); }

/// From the corners of the band to the skin, on average and at most.
std::pair<double, double> gaps_under_band(const Plug& plug, const Mesh& skin) {
  const Mesh band = PlugParts(plug).band;
  double total = 0, most = 0;
  for (const SurfacePoint& closest : Bvh(plug_cpu(), skin).closest_points(band.vertices)) {
    total += closest.distance, most = std::max(most, closest.distance);
  }
  return {total / static_cast<double>(band.vertices.size()), most};
}

void expect_socket(const Plug& plug, double diameter) {
  const double top = bounding_box(plug.mesh.vertices).high.z;
  EXPECT_EQ(plug.figures.shell_depth, top);
  Box floor;
  for (const Triangle t : plug.mesh.triangles) {
    if (test::upwardness(plug.mesh, t) < 1 - 1e-12 || plug.mesh.vertices[t.a].z == top) continue;
    for (const int corner : {t.a, t.b, t.c}) floor.add(plug.mesh.vertices[corner]);
  }
  EXPECT_NEAR(floor.low.z, top - 15, 1e-4);
  EXPECT_NEAR(floor.high.x - floor.low.x, diameter, 0.01);
  EXPECT_NEAR(floor.high.y - floor.low.y, diameter, 0.01);
  const double y = (floor.low.y + floor.high.y) / 2 + 0.01;
  EXPECT_NEAR(test::heights_over(plug.mesh, floor.high.x - 0.1, y).back(), top - 15, 1e-4);
  EXPECT_NEAR(test::heights_over(plug.mesh, floor.high.x + 3, y).back(), top, 1e-4);
}

ShellSection oval_section(double height, double half_length, double half_width) {
  ShellSection section{height};
  for (int k = 0; k < 36; ++k) {
    const double angle = std::numbers::pi * k / 18;
    section.outline.push_back({half_length * std::cos(angle), half_width * std::sin(angle), 0});
  }
  return section;
}

TEST(Plugs, TheThesisFacesGetSoundOnesWithTheirThreeCurves) {
  for (const char* name : {"0002-raw", "1918-sparsed"}) {
    SCOPED_TRACE(name);
    const SealArea area = prepared_thesis_face(name);
    const Plug plug = make_plug(plug_cpu(), area);
    expect_sound_plug(plug, area);
    expect_socket(plug, 6);
    EXPECT_EQ(plug.figures.scale, 1);
    for (const int number : {2, 6, 9, 11, 14, 10, 7, 4}) {
      EXPECT_LT(test::distance_to_polygon(area.delineators[number - 1], plug.inner), 0.5) << number;
    }
    for (const Point point : plug.outer) ASSERT_NEAR(test::distance_to_polygon(point, plug.seal), 6, 0.75);
  }
}

TEST(Plugs, TheBandFollowsAScanAsTracedPointsAloneCannot) {
  const PlugFace face = scanned_face({});
  const Plug plug = make_plug(plug_cpu(), face.area, face.skin);
  expect_sound_plug(plug, face.area.seal, face.skin.vertices);
  EXPECT_EQ(plug.figures.scanned_percent, 100);
  const auto [mean, most] = gaps_under_band(plug, face.skin);
  EXPECT_LT(mean, 0.05);
  EXPECT_LT(most, 0.5);
  EXPECT_GT(gaps_under_band(make_plug(plug_cpu(), face.area), face.skin).first, 0.3);
}

TEST(Plugs, ATracedFacesCavityClearsFeaturesThatNoDelineatorShows) {
  PlugFace face = scanned_face({});
  const std::vector<Point>& marks = face.area.delineators;
  const auto swell = [&](Point from, Point to, double height) {
    const double x = (from.x + to.x) / 2, y = (from.y + to.y) / 2;
    for (Point& p : face.skin.vertices) p.z += height * std::exp(-std::pow(std::hypot(p.x - x, p.y - y) / 7, 2));
  };
  swell(marks[7], marks[11], 10);
  for (const int side : {3, 5}) swell(marks[4], marks[side], 6);
  const Plug plug = make_plug(plug_cpu(), face.area);
  expect_sound_plug(plug, face.area.seal, face.skin.vertices);
}

TEST(Plugs, AChildsLineAboveTheChinGetsOneWithTheNarrowestBand) {
  PlugFace face = scanned_face({}, SealLine::above_chin);
  const auto shrunk = [](Point p) { return Point{0.6 * p.x, 0.6 * p.y, 0.6 * p.z}; };
  std::ranges::transform(face.skin.vertices, face.skin.vertices.begin(), shrunk);
  const SealArea area = test::with_each_point(face.area, shrunk);
  expect_sound_plug(make_plug(plug_cpu(), area, face.skin, {.band_width = 1}), area.seal, face.skin.vertices);
}

TEST(Plugs, ASmoothSurfaceCarriesTheBandPastTheEdgeOfAScan) {
  PlugFace face = scanned_face({});
  const Mesh whole = face.skin;
  const double edge = bounding_box(face.area.seal).high.y - 3;
  std::erase_if(face.skin.triangles, [&](Triangle t) { return face.skin.vertices[t.a].y > edge; });
  const Plug plug = make_plug(plug_cpu(), face.area, face.skin);
  EXPECT_EQ(test::solid_fault(plug.mesh), "");
  EXPECT_THAT(plug.figures.scanned_percent, testing::AllOf(testing::Gt(80), testing::Lt(99)));
  EXPECT_LT(gaps_under_band(plug, whole).second, 2);

  std::erase_if(face.skin.triangles, [&](Triangle t) { return face.skin.vertices[t.a].y > -20; });
  EXPECT_THAT([&] { make_plug(plug_cpu(), face.area, face.skin); },
              ThrowsMessage<InputError>(HasSubstr("less than half")));
}

TEST(Plugs, ARepresentativesSkinIsWarpedOntoThePrototype) {
  const test::MadeUpHead representative;
  const SealDrawing drawing = draw_seal(plug_cpu(), representative.mesh(2), representative.landmarks());
  const PlugFace other = scanned_face({.height = 1.1, .width = 0.93});
  SealArea prototype = other.area;
  std::ranges::rotate(prototype.seal, std::ranges::min_element(prototype.seal, {}, [](Point p) {
                        return p.x > 0 ? std::abs(p.y) : HUGE_VAL;
                      }));
  const Plug plug = make_plug(plug_cpu(), prototype, warp_skin(plug_cpu(), drawing.area, drawing.surface, prototype));
  EXPECT_LT(gaps_under_band(plug, other.skin).first, 0.25);
  EXPECT_GT(gaps_under_band(plug, scanned_face(representative).skin).first, 1);
}

TEST(Plugs, ShrinkageEnlargesEverythingButTheSocket) {
  const SealArea area = prepared_thesis_face();
  const Plug plug =
      make_plug(plug_cpu(), area, {}, {.shell_depth = 60, .band_width = 10, .rod_diameter = 12, .shrinkage = 6});
  EXPECT_DOUBLE_EQ(plug.figures.scale * 0.94, 1);
  expect_sound_plug(plug,
                    test::with_each_point(area, [](Point p) { return Point{p.x / 0.94, p.y / 0.94, p.z / 0.94}; }));
  expect_socket(plug, 12);
  EXPECT_NEAR(plug.figures.shell_depth, 60 / 0.94, 1e-4);
  for (const Point point : plug.outer) ASSERT_NEAR(test::distance_to_polygon(point, plug.seal), 10 / 0.94, 0.75);
}

TEST(Plugs, TheShellPassesThroughTheUsersSections) {
  const SealArea area = prepared_thesis_face();
  const PlugOptions options{
      .sections = {oval_section(100, 58, 44), oval_section(110, 45, 34), oval_section(118, 22, 18)}};
  const Plug plug = make_plug(plug_cpu(), area, {}, options);
  expect_sound_plug(plug, area);
  expect_socket(plug, 6);
  for (const ShellSection& section : options.sections) {
    for (const int k : {0, 5, 13, 27}) {
      const Point wanted = {section.outline[k].x, section.outline[k].y,
                            plug.figures.shell_depth + section.height - 118};
      EXPECT_LT(test::least_distance({&wanted, 1}, plug.mesh), 0.05);
    }
  }
}

TEST(Plugs, ALeanShellOfTheUsersSitsCloseOverTheCavity) {
  const PlugOptions options{.sections = {{0, {{60, 0, 0}, {0, 45, 0}, {-60, 0, 0}, {0, -45, 0}}},
                                         {25, {{20, 0, 0}, {0, 20, 0}, {-20, 0, 0}, {0, -20, 0}}}}};
  for (const char* name : {"0002-raw", "1918-sparsed"}) {
    const SealArea area = prepared_thesis_face(name);
    const Plug plug = make_plug(plug_cpu(), area, {}, options);
    expect_sound_plug(plug, area);
    EXPECT_LT(plug.figures.shell_depth, make_plug(plug_cpu(), area).figures.shell_depth + 20) << name;
  }
}

TEST(Plugs, AShellTableNamesTheSectionThatIsAtFault) {
  const test::ScratchFolder scratch;
  const auto reading = [&](const std::string& rows) {
    scratch.write("shell.csv", "section,x,y,z\n" + rows);
    return [&] { io::read_shell_sections(scratch / "shell.csv", {}); };
  };
  EXPECT_THAT(reading("base,9,0,0\nbase,-9,1,0\nbase,0,9,0\nbase,0,-9,0\n"),
              ThrowsMessage<InputError>(testing::ContainsRegex("base.* not in order")));
  EXPECT_THAT(reading("Base,9,0,0\nbase,0,9,0\nbase,-9,0,0\nbase,0,-9,0\n"),
              ThrowsMessage<InputError>(testing::ContainsRegex("Base.* must be at least 4")));
  EXPECT_NO_THROW(reading("a,9,0,0\na,0,9,0\na,0.5,9,0\na,-9,0,0\na,0,-9,0\na,9,1,0\n")());
}

TEST(Plugs, TooShallowAShellIsRefusedWithTheLeastDepthThatWorks) {
  const SealArea area = prepared_thesis_face("1918-sparsed");
  double needed = 0;
  try {
    make_plug(plug_cpu(), area, {}, {.shell_depth = 20});
  } catch (const OptionError& error) {
    needed = std::stod(std::strrchr(error.what(), ' '));
  }
  expect_sound_plug(make_plug(plug_cpu(), area, {}, {.shell_depth = needed}), area);
  EXPECT_THROW(make_plug(plug_cpu(), area, {}, {.shell_depth = needed - 1}), OptionError);
}

TEST(Plugs, OptionsThatDoNotSuitAreRefusedWithTheReason) {
  const SealArea area = prepared_thesis_face();
  const auto expect_refused = [&](const PlugOptions& options, const char* cause) {
    EXPECT_THAT([&] { make_plug(plug_cpu(), area, {}, options); }, ThrowsMessage<OptionError>(HasSubstr(cause)));
  };
  expect_refused({.shell_depth = NAN}, "shell depth");
  expect_refused({.band_width = 0}, "band width");
  expect_refused({.rod_diameter = 21}, "rod diameter");
  expect_refused({.shrinkage = -1}, "shrinkage");
  expect_refused({.sections = {oval_section(0, 40, 30), oval_section(10, 30, 35)}}, "z = 10 overhangs");
  expect_refused({.sections = {oval_section(10, 40, 30), oval_section(0, 30, 20)}}, "the rise to");
  expect_refused({.sections = {oval_section(0, 40, 5)}}, "outside the rod");
  expect_refused({.sections = {oval_section(0, 150, 120)}}, "flare");
}

TEST(Plugs, FacesThatAllowNoneAreRefusedWithTheReason) {
  const auto expect_refused = [&](const auto& spoil, const char* cause) {
    SealArea area = prepared_thesis_face();
    spoil(area);
    EXPECT_THAT([&] { make_plug(plug_cpu(), area); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refused([](SealArea& area) { area.delineators.clear(); }, "14 standard delineators");
  expect_refused([](SealArea& area) { area.seal.resize(3); }, "from 12");
  expect_refused([](SealArea& area) { area.seal[7].x = NAN; }, "not a prepared face");
  expect_refused([](SealArea& area) { area = test::thesis_face("0002-oriented"); }, "not a prepared face");
  expect_refused([](SealArea& area) { std::ranges::reverse(area.seal); }, "clockwise");
  expect_refused([](SealArea& area) { std::swap(area.seal[30], area.seal[34]); }, "turns back");
  expect_refused([](SealArea& area) { area.delineators[2] = area.delineators[1]; }, "coincide");
  const auto crowd_the_nose = [](SealArea& area) {
    for (Point& point : area.delineators) point.x = 35 + point.x / 5;
  };
  expect_refused(crowd_the_nose, "do not surround");
}

}  // namespace
}  // namespace facewright
