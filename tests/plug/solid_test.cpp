#include "host/plug/solid.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "tests/support/numbers.hpp"
#include "tests/support/solids.hpp"

namespace facewright::plug {
namespace {

constexpr int lens_meridians = 7;

/// A lens over the origin. Each point is a meridian's slant and height, which `change` may alter.
template <class Change>
std::vector<Ring> lens(const Change& change) {
  const std::vector<std::pair<double, double>> profile = {{0, 50},   {0.3, 50},  {0.6, 49},  {0.8, 47}, {1, 45},
                                                          {0.7, 52}, {0.45, 54}, {0.15, 55}, {0, 55}};
  std::vector<Ring> rings;
  for (const auto& usual : profile) {
    Ring& ring = rings.emplace_back();
    for (int j = 0; j < lens_meridians; ++j) {
      const auto [slant, z] = usual.first == 0 ? usual : change(usual);
      const double angle = -2 * std::numbers::pi * j / lens_meridians;
      ring.push_back({slant * z * std::cos(angle), slant * z * std::sin(angle), z});
    }
  }
  return rings;
}

bool is_vouched_for(std::span<const Ring> rings) {
  return bound_a_solid(rings.first(5), rings.subspan(4, 4), {0, 0, 0});
}

TEST(PlugSolid, TheTestsOwnJudgeFindsEachKindOfFault) {
  const Mesh sound = stitch(lens(std::identity()));
  EXPECT_EQ(test::solid_fault(sound), "");
  const auto fault_after = [&](const auto& damage) {
    Mesh mesh = sound;
    damage(mesh);
    return test::solid_fault(mesh);
  };
  const auto flip = [](Triangle& t) { std::swap(t.a, t.b); };
  EXPECT_EQ(fault_after([](Mesh& m) { m.triangles.pop_back(); }), "an edge is open");
  EXPECT_EQ(fault_after([](Mesh& m) { m.triangles.push_back(m.triangles[3]); }),
            "two triangles run the same way along an edge");
  EXPECT_EQ(fault_after([&](Mesh& m) { std::ranges::for_each(m.triangles, flip); }), "it faces inwards");
  EXPECT_EQ(fault_after([](Mesh& m) { m.vertices[1] = m.vertices[2]; }), "a triangle is flat");
  EXPECT_EQ(fault_after([](Mesh& m) { m.vertices[0].z = 56; }), "it crosses itself");
}

TEST(PlugSolid, TheProofAgreesWithBruteForceOnRoughenedLenses) {
  test::Dice dice(1);
  int crossed = 0;
  constexpr int trials = 300;
  for (int trial = 0; trial < trials; ++trial) {
    const std::vector<Ring> rings = lens([&](std::pair<double, double> point) {
      const bool is_valve_rim = point.second == 55;
      return is_valve_rim ? point
                          : std::pair(point.first + dice.uniform(-0.07, 0.07), point.second + dice.uniform(-2.7, 2.7));
    });
    const bool crosses = test::crosses_itself(stitch(rings));
    crossed += crosses ? 1 : 0;
    EXPECT_EQ(is_vouched_for(rings), !crosses) << "trial " << trial;
  }
  EXPECT_GT(crossed, trials / 10);
  EXPECT_LT(crossed, trials - trials / 10);
}

TEST(PlugSolid, TheProofRefusesAFold) {
  std::vector<Ring> rings = lens(std::identity());
  EXPECT_TRUE(is_vouched_for(rings));
  std::swap(rings[1][2], rings[2][2]);
  EXPECT_FALSE(is_vouched_for(rings));
}

}  // namespace
}  // namespace facewright::plug
