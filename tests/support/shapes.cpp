#include "tests/support/shapes.hpp"

#include <array>

namespace facewright::test {
namespace {

void turn(double& a, double& b, double angle) {
  const double old_a = a;
  a = std::cos(angle) * a - std::sin(angle) * b;
  b = std::sin(angle) * old_a + std::cos(angle) * b;
}

}  // namespace

double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

double largest_distance(std::span<const Point> a, std::span<const Point> b) {
  if (std::isinf(largest_difference(flattened(a), flattened(b)))) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, distance(a[i], b[i]));
  return largest;
}

double rms_distance(std::span<const Point> a, std::span<const Point> b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += std::pow(distance(a[i], b[i]), 2);
  return std::sqrt(squares / static_cast<double>(a.size()));
}

std::vector<double> flattened(std::span<const Point> points) {
  std::vector<double> coordinates;
  for (const Point& point : points) coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  return coordinates;
}

std::vector<Point> mean_shape(const std::vector<std::vector<Point>>& shapes) {
  std::vector<Point> mean(shapes.at(0).size());
  const double share = 1 / static_cast<double>(shapes.size());
  for (const auto& shape : shapes) {
    for (std::size_t i = 0; i < mean.size(); ++i) {
      mean[i] = {mean[i].x + share * shape[i].x, mean[i].y + share * shape[i].y, mean[i].z + share * shape[i].z};
    }
  }
  return mean;
}

SealArea in_random_pose(const SealArea& area, Dice& dice) {
  std::array<double, 3> angles{}, shift{};
  for (double& angle : angles) angle = dice.uniform(0, 2 * std::numbers::pi);
  for (double& length : shift) length = dice.uniform(-1000, 1000);
  return with_each_point(area, [&](Point p) {
    turn(p.x, p.y, angles[0]);
    turn(p.y, p.z, angles[1]);
    turn(p.z, p.x, angles[2]);
    return Point{p.x + shift[0], p.y + shift[1], p.z + shift[2]};
  });
}

SealArea opened(SealArea area) {
  if (distance(area.seal.front(), area.seal.back()) < 0.5) area.seal.pop_back();
  return area;
}

Inspection inspect(const Executor& executor, const SealArea& area, const PreparationOptions& options) {
  Population population;
  population.add("face", area);
  return inspect_face(executor, population, {.preparation = options});
}

}  // namespace facewright::test
