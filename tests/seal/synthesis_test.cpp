#include "facewright/synthesis.hpp"

#include <gtest/gtest.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "facewright/error.hpp"

namespace facewright {
namespace {

using Eigen::Vector3d;

// Places among the delineators.
constexpr int nose_ridge = 1;
constexpr int nose_tip = 4;
constexpr int right_mouth_corner = 9;
constexpr int left_mouth_corner = 10;
constexpr int under_chin = 13;

Population simulate(const SynthesisOptions& options, int threads = 0) {
  ExecutorOptions execution;
  execution.device = Device::cpu;
  execution.threads = threads;
  return synthesise_population(Executor(execution), options);
}

Vector3d vector(const Point& point) { return {point.x, point.y, point.z}; }

/// Directions on a face, from its delineators alone.
struct Compass {
  explicit Compass(std::span<const Point> marks)
      : up((vector(marks[nose_ridge]) - vector(marks[under_chin])).normalized()),
        right((vector(marks[right_mouth_corner]) - vector(marks[left_mouth_corner])).normalized()),
        out(up.cross(right)) {}
  Vector3d up, right, out;
};

/// Each seal line's extent along one of its directions.
Eigen::ArrayXd extents(const Population& population, Vector3d Compass::* direction) {
  Eigen::ArrayXd result(population.faces.size());
  for (Index row = 0; const Face& face : population.faces) {
    const Vector3d axis = Compass(population.delineators(face)).*direction;
    const auto along = [&](const Point& point) { return axis.dot(vector(point)); };
    const auto [low, high] = std::ranges::minmax(population.seal(face), {}, along);
    result[row++] = along(high) - along(low);
  }
  return result;
}

double deviation(const Eigen::ArrayXd& values) { return std::sqrt((values - values.mean()).square().mean()); }

TEST(Synthesis, APersonDependsOnTheSeedButNotOnCountOrThreads) {
  const Population few = simulate({.count = 5}, 1);
  const Population many = simulate({.count = 300});
  EXPECT_TRUE(std::equal(few.points.begin(), few.points.end(), many.points.begin()));
  EXPECT_NE(few.points.front(), simulate({.count = 5, .seed = 2}).points.front());
}

TEST(Synthesis, IdsAreLabelledDistinctAndInOrder) {
  const Population population = simulate({.count = 120});
  ASSERT_EQ(population.faces.size(), 120);
  EXPECT_EQ(population.faces.front().id, "simulated-0000000");
  EXPECT_EQ(std::ranges::adjacent_find(population.faces, std::greater_equal{}, &Face::id), population.faces.end());
}

TEST(Synthesis, TracesAreClosedAndStepAsAHandDoes) {
  const Population population = simulate({.count = 100});
  for (const Face& face : population.faces) {
    const auto seal = population.seal(face);
    EXPECT_EQ(face.delineators.count, 14);
    EXPECT_EQ(seal.front(), seal.back());
    Eigen::ArrayXd steps(seal.size() - 1);
    for (Index step = 0; step < steps.size(); ++step)
      steps[step] = (vector(seal[step + 1]) - vector(seal[step])).norm();
    EXPECT_NEAR(steps.mean(), 2.6, 0.1);
    EXPECT_GT(deviation(steps), 0.2);
    EXPECT_GT(steps.minCoeff(), 0.5);
  }
}

TEST(Synthesis, FacesAreNotMirroredAndRunClockwiseFromTheBridge) {
  const Population population = simulate({.count = 300});
  for (const Face& face : population.faces) {
    const auto seal = population.seal(face);
    const auto marks = population.delineators(face);
    const Compass compass(marks);
    const Vector3d to_start = vector(seal.front()) - vector(marks[nose_ridge]);
    EXPECT_GT(compass.out.dot(vector(marks[nose_tip]) - vector(marks[nose_ridge])), 3);
    EXPECT_GT(compass.up.dot(to_start), 0);
    EXPECT_LT(std::abs(compass.right.dot(to_start)), 5);
    // Seen from the front, clockwise goes down the person's left side first.
    EXPECT_LT(compass.right.dot(vector(seal[seal.size() / 4]) - vector(seal.front())), -30);
  }
}

TEST(Synthesis, LengthsAndWidthsAreThoseOfAdults) {
  const Population population = simulate({.count = 1000});
  const Eigen::ArrayXd lengths = extents(population, &Compass::up);
  const Eigen::ArrayXd widths = extents(population, &Compass::right);
  EXPECT_NEAR(lengths.mean(), 122, 1.5);
  EXPECT_NEAR(widths.mean(), 105, 1.5);
  EXPECT_NEAR(deviation(lengths), 7.3, 1);
  EXPECT_NEAR(deviation(widths), 5.3, 1);
}

TEST(Synthesis, SpreadScalesHowPeopleDiffer) {
  const auto length_deviation = [](double spread) {
    return deviation(extents(simulate({.count = 200, .spread = spread}), &Compass::up));
  };
  EXPECT_LT(length_deviation(0), 0.5);
  EXPECT_NEAR(length_deviation(2) / length_deviation(1), 2, 0.05);
}

TEST(Synthesis, AnotherTakeTracesTheSamePeopleInAnotherPose) {
  const Population first = simulate({.count = 100});
  const Population second = simulate({.count = 100, .take = 2});
  EXPECT_LT((extents(first, &Compass::up) - extents(second, &Compass::up)).abs().maxCoeff(), 1.5);
  EXPECT_GT((vector(first.points.front()) - vector(second.points.front())).norm(), 10);
}

TEST(Synthesis, RefusesOptionsOutOfRange) {
  EXPECT_THROW(simulate({.count = 0}), OptionError);
  EXPECT_THROW(simulate({.count = max_synthetic_faces + 1}), OptionError);
  EXPECT_THROW(simulate({.take = 0}), OptionError);
  EXPECT_THROW(simulate({.spread = -1}), OptionError);
  EXPECT_THROW(simulate({.spread = 10}), OptionError);
  EXPECT_THROW(simulate({.spread = std::numeric_limits<double>::quiet_NaN()}), OptionError);
}

}  // namespace
}  // namespace facewright
