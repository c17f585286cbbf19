#include <numeric>

#include "kernels/math/point.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/datasets.hpp"
#include "tests/support/linear_algebra.hpp"
#include "tests/support/shapes.hpp"

namespace facewright::test {
namespace {

FW_BACKEND_SUITE(Preparing);

constexpr int nose_ridge = 1, nose_tip = 4, right_mouth_corner = 9, left_mouth_corner = 10, under_chin = 13;
constexpr double rounding = 1e-9;
constexpr PreparationOptions as_published{.orientation = Orientation::pca, .sparsing = Sparsing::deviation};

SealArea face_0002() { return opened(thesis_face("0002-raw")); }

void expect_same_face(const Inspection& found, const Inspection& expected) {
  EXPECT_LT(largest_distance(all_points(found.oriented), all_points(expected.oriented)), rounding);
  EXPECT_LT(largest_distance(all_points(found.sparsed), all_points(expected.sparsed)), rounding);
}

/// The bridge first and on top, the nose outwards, and the line setting off towards the person's left.
void expect_upright(const SealArea& area) {
  const auto& marks = area.delineators;
  EXPECT_GT(marks[nose_ridge].x, marks[under_chin].x + 80);
  EXPECT_GT(marks[nose_tip].z, 15);
  EXPECT_GT(marks[right_mouth_corner].y, marks[left_mouth_corner].y + 40);
  EXPECT_NEAR(area.seal[0].x, std::ranges::max(area.seal, {}, &Point::x).x, 1);
  EXPECT_LT(area.seal[area.seal.size() / 4].y, -30);
}

double distance_to_line(Point point, const std::vector<Point>& line) {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < line.size(); ++i) {
    least = std::min(least, kernels::distance_to_segment(point, line[i], line[(i + 1) % line.size()]));
  }
  return least;
}

// The thesis held the ends of its line fixed.
TEST_P(Preparing, SmoothsFace0002AsTableC2) {
  const SealArea found = inspect(executor(), thesis_face("0002-raw")).smoothed, table = thesis_face("0002-smoothed");
  ASSERT_EQ(found.seal.size(), 126);
  const auto inner = [](const SealArea& area) { return flattened(std::span(area.seal).subspan(2, 123)); };
  EXPECT_LT(largest_difference(inner(found), inner(table)), 0.015);
  EXPECT_EQ(largest_distance(found.delineators, table.delineators), 0);
}

// The thesis kept its closing point, which preparation drops, so this calls the formulas themselves.
TEST(PrincipalAxes, TurnTableC2IntoTableC3) {
  using namespace kernels;
  const std::vector<Point> smoothed = all_points(thesis_face("0002-smoothed"));
  const std::vector<Point> table = all_points(thesis_face("0002-oriented"));
  ASSERT_EQ(smoothed.size(), 141);
  const Point centre = centroid(Serial(), smoothed.data(), 141);
  const Axes axes = principal_axes(Serial(), smoothed.data(), 141, centre);
  const auto along = [&](const Axis& axis, double Point::* coordinate) {
    const double sign = dot(smoothed[0] - centre, axis.direction) * table[0].*coordinate > 0 ? 1 : -1;
    std::vector<double> values;
    for (const Point& point : smoothed) {
      values.push_back(sign * dot(point - centre, axis.direction));
      EXPECT_NEAR(values.back(), table[values.size() - 1].*coordinate, 0.015);
    }
    return values;
  };
  along(axes.major, &Point::x);
  along(axes.middle, &Point::y);
  std::vector<double> z = along(axes.minor, &Point::z);
  z.erase(z.begin() + 126);
  const double mean = std::reduce(z.begin(), z.end()) / 140;
  EXPECT_NEAR(std::inner_product(z.begin(), z.end(), z.begin(), 0.0) / 140 - mean * mean, 69.04, 0.005);
}

TEST_P(Preparing, StandsFace0002UprightInEitherFrame) {
  expect_upright(inspect(executor(), face_0002()).sparsed);
  const Inspection published = inspect(executor(), face_0002(), as_published);
  expect_upright(published.oriented);
  EXPECT_NEAR(published.measures.length, 121, 0.5);
  EXPECT_NEAR(published.measures.width, 110, 0.5);
}

TEST_P(Preparing, DoesNotDependOnPoseDirectionOrStart) {
  Dice dice(1);
  for (const PreparationOptions& options : {PreparationOptions{}, as_published}) {
    const Inspection expected = inspect(cpu(), face_0002(), options);
    for (const int start : {0, 1, 31, 63, 90, 125}) {
      SCOPED_TRACE(start);
      SealArea area = in_random_pose(face_0002(), dice);
      std::rotate(area.seal.begin(), area.seal.begin() + start, area.seal.end());
      if (start % 2 == 1) std::ranges::reverse(area.seal);
      if (start % 3 == 0) area.seal.push_back(area.seal[0]);
      const Inspection found = inspect(executor(), area, options);
      expect_same_face(found, expected);
      EXPECT_EQ(describe(found.repairs), describe(expected.repairs));
    }
  }
}

TEST_P(Preparing, KeepsAFaceUprightThatIsWiderThanLong) {
  const Inspection usual = inspect(cpu(), face_0002());
  Dice dice(2);
  for (const double stretch : {1.1, 1.2, 1.4}) {
    SCOPED_TRACE(stretch);
    const SealArea wide = with_each_point(usual.oriented, [&](Point p) { return Point{p.x, stretch * p.y, p.z}; });
    const Inspection found = inspect(executor(), in_random_pose(wide, dice));
    expect_upright(found.sparsed);
    // Smoothing it a second time takes a few tenths of a millimetre off.
    EXPECT_NEAR(found.measures.length, usual.measures.length, 1);
    EXPECT_NEAR(found.measures.width, stretch * usual.measures.width, 1);
    if (stretch > 1.3) expect_upright(inspect(executor(), wide, as_published).oriented);
  }
}

TEST_P(Preparing, PassesASplineThroughFace1918AndSwapsItsSides) {
  const SealArea traced = thesis_face("1918-sparsed");
  const Inspection found = inspect(executor(), traced);
  EXPECT_EQ(describe(found.repairs), "coarse trace filled in by a spline; right and left swapped");
  expect_upright(found.sparsed);
  EXPECT_GT(found.smoothed.seal.size(), 110);
  for (const Point& point : traced.seal) EXPECT_LT(distance_to_line(point, found.smoothed.seal), rounding);
}

TEST_P(Preparing, DoesNotShrinkACoarseTrace) {
  SealArea fine = face_0002(), coarse{{}, fine.delineators};
  for (std::size_t i = 0; i < fine.seal.size(); i += 3) coarse.seal.push_back(fine.seal[i]);
  const Inspection found = inspect(executor(), coarse), expected = inspect(cpu(), fine);
  EXPECT_TRUE(found.repairs.coarse);
  // Averaging these 9 mm steps would take over 2 mm off the length.
  EXPECT_NEAR(found.measures.length, expected.measures.length, 0.5);
  EXPECT_NEAR(found.measures.width, expected.measures.width, 0.5);
  EXPECT_LT(rms_distance(umeyama_aligned(found.sparsed.seal, expected.sparsed.seal), expected.sparsed.seal), 1);
}

TEST_P(Preparing, UndoesAMirrorImageOnlyWhenAsked) {
  const Inspection expected = inspect(cpu(), face_0002());
  const SealArea image = with_each_point(face_0002(), [](Point p) { return Point{p.x, -p.y, p.z}; });
  const Inspection undone = inspect(executor(), image, {.mirror = true}), kept = inspect(executor(), image);
  expect_same_face(undone, expected);
  EXPECT_FALSE(undone.repairs.sides_swapped);
  EXPECT_TRUE(kept.repairs.sides_swapped);
  EXPECT_NEAR(kept.oriented.delineators[right_mouth_corner].y, -expected.oriented.delineators[left_mouth_corner].y,
              rounding);
}

TEST_P(Preparing, RelabelsSwappedSides) {
  SealArea area = face_0002();
  for (const auto& [right, left] : {std::pair{0, 2}, {3, 5}, {6, 8}, {9, 10}}) {
    std::swap(area.delineators[right], area.delineators[left]);
  }
  const Inspection found = inspect(executor(), area);
  EXPECT_TRUE(found.repairs.sides_swapped);
  expect_same_face(found, inspect(cpu(), face_0002()));
}

TEST_P(Preparing, DropsRepeatedPoints) {
  SealArea area = face_0002();
  area.seal.insert(area.seal.begin() + 90, 3, area.seal[90]);
  area.seal.insert(area.seal.begin() + 41, {area.seal[40].x + 0.02, area.seal[40].y, area.seal[40].z});
  area.seal.insert(area.seal.begin(), area.seal[0]);
  const Inspection found = inspect(executor(), area);
  EXPECT_EQ(describe(found.repairs), "5 repeated points dropped");
  expect_same_face(found, inspect(cpu(), face_0002()));
}

TEST_P(Preparing, DropsAStretchThatWasTracedBackAndForth) {
  const SealArea clean = face_0002();
  for (const int back : {2, 4, 10}) {
    std::vector<Point> fold;
    for (int k = 1; k < 2 * back; ++k) {
      const Point p = clean.seal[100 - back + std::abs(k - back)];
      fold.push_back({p.x + 0.2, p.y, p.z + (k < back ? 0.4 : -0.4)});
    }
    SealArea area = clean;
    area.seal.insert(area.seal.begin() + 101, fold.begin(), fold.end());
    const Inspection found = inspect(executor(), area);
    // The tip of a fold, after a long step, looks like a slip.
    EXPECT_EQ(found.repairs.repeats + found.repairs.slips, 2 * back - 1);
    expect_same_face(found, inspect(cpu(), clean));
  }
}

TEST_P(Preparing, CutsATraceThatOvershootsItsStart) {
  const SealArea clean = face_0002();
  for (const int extra : {1, 5, 40, 125}) {
    SealArea area = clean;
    for (int i = 1; i <= extra; ++i)
      area.seal.push_back({clean.seal[i].x, clean.seal[i].y + 0.3, clean.seal[i].z - 0.6});
    const Inspection found = inspect(executor(), area);
    EXPECT_EQ(found.repairs.overshoot, extra);
    expect_same_face(found, inspect(cpu(), clean));
  }
}

TEST_P(Preparing, RemovesStylusSlipsWhereverTheyFall) {
  struct Slip {
    int first, count;
    Point by;
  };
  for (const auto& [first, count, by] :
       {Slip{50, 1, {0, 0, 9}}, Slip{20, 3, {0, 0, -15}}, Slip{70, 2, {90, 60, 200}}, Slip{0, 1, {0, 0, 12}},
        Slip{1, 1, {-25, 0, 12}}, Slip{2, 1, {0, 30, 0}}, Slip{125, 1, {20, 0, 12}}}) {
    SCOPED_TRACE(first);
    SealArea slipped = face_0002(), without = slipped;
    for (Point& p : std::span(slipped.seal).subspan(first, count)) p = {p.x + by.x, p.y + by.y, p.z + by.z};
    without.seal.erase(without.seal.begin() + first, without.seal.begin() + first + count);
    const Inspection found = inspect(executor(), slipped);
    EXPECT_EQ(found.repairs.slips, count);
    EXPECT_EQ(found.repairs.overshoot, 0);
    expect_same_face(found, inspect(cpu(), without));
  }
}

TEST_P(Preparing, FindsTheEndOfTheLapDespiteASlipAtTheStartOrTheJoin) {
  const SealArea clean = face_0002();
  const std::vector<Point> expected = inspect(cpu(), clean).sparsed.seal;
  for (const int slipped : {0, 1, 2, 125, 126, 127}) {
    SealArea area = clean;
    for (int i = 0; i < 8; ++i) area.seal.push_back({clean.seal[i].x, clean.seal[i].y + 0.3, clean.seal[i].z - 0.6});
    area.seal[slipped].x -= 20;
    area.seal[slipped].z += 15;
    const Inspection found = inspect(executor(), area);
    EXPECT_EQ(found.repairs.slips, 1) << slipped;
    // Left uncut, the overshoot moves every point some millimetres along the line.
    EXPECT_LT(rms_distance(umeyama_aligned(found.sparsed.seal, expected), expected), 0.3) << slipped;
  }
}

TEST_P(Preparing, FindsALongOvershootDespiteASlipOnTheFirstPoint) {
  const SealArea clean = face_0002();
  const std::vector<Point> expected = inspect(cpu(), clean).sparsed.seal;
  for (const int extra : {3, 6, 12, 30}) {
    for (const Point by :
         {Point{0, 0, 10}, Point{0, 0, -12}, Point{9, 0, 0}, Point{-9, 0, 0}, Point{0, 9, 0}, Point{0, -9, 0}}) {
      SealArea area = clean;
      for (int i = 1; i <= extra; ++i)
        area.seal.push_back({clean.seal[i].x, clean.seal[i].y + 0.3, clean.seal[i].z - 0.6});
      area.seal[0] = {clean.seal[0].x + by.x, clean.seal[0].y + by.y, clean.seal[0].z + by.z};
      EXPECT_LT(rms_distance(umeyama_aligned(inspect(executor(), area).sparsed.seal, expected), expected), 0.3)
          << extra << " points over, with a slip of " << by.x << ", " << by.y << ", " << by.z;
    }
  }
}

TEST_P(Preparing, RemovesWhatALiftedStylusRecorded) {
  const SealArea clean = inspect(cpu(), face_0002()).oriented;
  const std::vector<Point> expected = inspect(cpu(), clean).sparsed.seal;
  const auto rising_from = [](Point p, int steps) {
    std::vector<Point> path;
    for (int k = 1; k <= steps; ++k) path.push_back({p.x + 0.2 * k, p.y, p.z + 2.5 * k});
    return path;
  };
  for (const int start : {0, 40}) {
    for (const int steps : {3, 6}) {
      SealArea traced = clean;
      std::rotate(traced.seal.begin(), traced.seal.begin() + start, traced.seal.end());
      const auto up = rising_from(traced.seal.back(), steps), down = rising_from(traced.seal.front(), steps);
      const auto aside = rising_from(traced.seal[70], steps);
      SealArea lifted = traced, landed = traced, paused = traced;
      lifted.seal.append_range(up);
      landed.seal.insert(landed.seal.begin(), down.rbegin(), down.rend());
      paused.seal.insert(paused.seal.begin() + 71, aside.begin(), aside.end());
      SealArea both = landed;
      both.seal.append_range(up);
      for (int kind = 0; const SealArea& area : {lifted, landed, paused, both}) {
        SCOPED_TRACE(testing::Message() << "kind " << kind++ << ", " << steps << " steps, from " << start);
        const Inspection found = inspect(executor(), area);
        EXPECT_GE(found.repairs.slips + found.repairs.overshoot, steps - 1);
        EXPECT_LT(rms_distance(umeyama_aligned(found.sparsed.seal, expected), expected), 0.3);
      }
    }
  }
}

TEST_P(Preparing, SparsesAtEvenStepsOfArcLength) {
  for (const int count : {4, 39, 64}) {
    const Inspection found = inspect(executor(), face_0002(), {.points = count});
    ASSERT_EQ(found.sparsed.seal.size(), count);
    // The bridge lies on the segment that closes the oriented line.
    std::vector<Point> path = found.oriented.seal;
    path.insert(path.begin(), found.sparsed.seal[0]);
    path.push_back(path[0]);
    EXPECT_LT(distance_to_line(path[0], {found.oriented.seal.back(), found.oriented.seal.front()}), rounding);
    std::vector<double> arcs = {0};
    for (std::size_t i = 1; i < path.size(); ++i) arcs.push_back(arcs.back() + distance(path[i - 1], path[i]));
    for (int k = 0; k < count; ++k) {
      const double arc = arcs.back() * k / count;
      const auto i = std::ranges::upper_bound(arcs, arc) - arcs.begin() - 1;
      EXPECT_NEAR(distance(found.sparsed.seal[k], path[i]), arc - arcs[i], rounding);
      EXPECT_NEAR(distance(found.sparsed.seal[k], path[i + 1]), arcs[i + 1] - arc, rounding);
    }
  }
}

TEST_P(Preparing, SparsesByDeletingThePointThatMovesTheLineLeast) {
  const Inspection found = inspect(executor(), face_0002(), as_published);
  std::vector<Point> line = found.oriented.seal;
  for (std::size_t n = line.size(); n > 39; --n) {
    std::vector<double> moves(n);
    for (std::size_t i = 0; i < n; ++i)
      moves[i] = distance_to_line(line[i], {line[(i + n - 1) % n], line[(i + 1) % n]});
    line.erase(line.begin() + (std::ranges::min_element(moves) - moves.begin()));
  }
  EXPECT_EQ(largest_distance(found.sparsed.seal, line), 0);
}

TEST_P(Preparing, TakesTheFirstPointAsTheBridgeWithOtherDelineators) {
  Dice dice(3);
  for (const int kept : {0, 5, 13}) {
    SealArea area = face_0002();
    area.delineators.resize(kept);
    const Inspection found = inspect(executor(), area);
    EXPECT_EQ(found.eigenvalues.size(), 39 + kept - 3);
    EXPECT_NEAR(found.sparsed.seal[0].y, 0, rounding);
    EXPECT_GT(found.sparsed.seal[0].x, 50);
    expect_same_face(inspect(executor(), in_random_pose(area, dice)), found);
  }
}

TEST_P(Preparing, SharesEveryPairAmongTheWindowsOfEachRose) {
  const Inspection found = inspect(executor(), face_0002());
  ASSERT_EQ(found.variograms.size(), 2 + 9);
  double wide = 0, narrow = 0;
  for (const DirectionalVariogram& variogram : found.variograms) {
    double squares = 0;
    for (const VariogramBin& bin : variogram.bins) squares += bin.pairs * 2 * bin.semivariance;
    (variogram.window == 90 ? wide : narrow) += squares;
  }
  // The squared differences of all pairs sum to n² times the variance.
  EXPECT_NEAR(wide / (140 * 140), found.measures.sill, 1e-8);
  EXPECT_NEAR(narrow / (140 * 140), found.measures.sill, 1e-8);
}

}  // namespace
}  // namespace facewright::test
