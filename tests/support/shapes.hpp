// Moving and comparing points and seal areas.
#pragma once

#include <span>
#include <vector>

#include "facewright/inspection.hpp"
#include "host/geometry/shapes.hpp"
#include "tests/support/numbers.hpp"

namespace facewright::test {

double distance(Point a, Point b);
/// Between corresponding points. Infinite if any is NaN, or if the counts differ.
double largest_distance(std::span<const Point> a, std::span<const Point> b);
double rms_distance(std::span<const Point> a, std::span<const Point> b);

std::vector<double> flattened(std::span<const Point> points);
std::vector<Point> mean_shape(const std::vector<std::vector<Point>>& shapes);

template <class Change>
SealArea with_each_point(SealArea area, Change change) {
  for (Point& point : area.seal) point = change(point);
  for (Point& point : area.delineators) point = change(point);
  return area;
}

/// Turned any way and shifted by up to a metre.
SealArea in_random_pose(const SealArea& area, Dice& dice);
/// Without a last point that closes the line.
SealArea opened(SealArea area);

Inspection inspect(const Executor& executor, const SealArea& area, const PreparationOptions& options = {});

}  // namespace facewright::test
