#include "host/geometry/shapes.hpp"

#include "kernels/core/backend.hpp"
#include "kernels/math/loop.hpp"

namespace facewright {

using namespace kernels;

std::vector<Point> to_points(std::span<const double> coordinates) {
  std::vector<Point> points;
  for (std::size_t i = 0; i < coordinates.size(); i += 3)
    points.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
  return points;
}

std::vector<Point> all_points(const SealArea& area) {
  std::vector<Point> points = area.seal;
  points.append_range(area.delineators);
  return points;
}

std::vector<Point> centred(std::span<const Point> points) {
  const Point centre = centroid(Serial(), points.data(), static_cast<int>(points.size()));
  std::vector<Point> moved(points.begin(), points.end());
  for (Point& point : moved) point = point - centre;
  return moved;
}

std::vector<Point> subdivided(std::vector<Point> line, int parts) {
  std::vector<Point> filled(line.size() * parts);
  subdivide(
      Serial(), {line.data(), static_cast<int>(line.size())}, [=](int /*segment*/) { return parts; }, filled.data());
  return filled;
}

std::vector<Point> resampled(std::vector<Point> line, int count) {
  const Loop loop{line.data(), static_cast<int>(line.size())};
  std::vector<double> arcs(line.size() + 1);
  std::vector<Point> samples(count);
  measure_arcs(Serial(), loop, arcs.data());
  resample(Serial(), loop, arcs.data(), 0, count, samples.data());
  return samples;
}

Targets::Targets(const Executor& executor, std::span<const std::vector<Point>> shapes)
    : executor_(executor), count_(static_cast<int>(shapes.size())), points_(static_cast<int>(shapes[0].size())) {
  std::vector<double> coordinates;
  for (const auto& shape : shapes) {
    for (const Point point : centred(shape)) coordinates.insert(coordinates.end(), {point.x, point.y, point.z});
  }
  coordinates_ = upload(executor, coordinates);
}

void Targets::align(const double* shapes, Index count, Index columns, double* aligned, const int* choices) const {
  run(executor_, AlignTask{.shapes = shapes,
                           .count = count,
                           .points = static_cast<int>(columns / 3),
                           .fitted = points_,
                           .targets = coordinates_.data(),
                           .choices = choices,
                           .aligned = aligned});
}

Targets::Fit Targets::fit(const RowSource& shapes, const int* choices) const {
  Fit fit{{executor_, shapes.rows()}, {executor_, shapes.rows()}};
  for (const Chunk chunk : shapes.chunks) {
    run(executor_, AlignTask{.shapes = shapes.read(chunk),
                             .count = chunk.count,
                             .points = static_cast<int>(shapes.columns / 3),
                             .fitted = points_,
                             .targets = coordinates_.data(),
                             .choices = choices != nullptr ? choices + chunk.first : nullptr,
                             .mismatch = fit.mismatches.data() + chunk.first,
                             .max_gap = fit.max_gaps.data() + chunk.first});
  }
  return fit;
}

Buffer<Choice> Targets::choose(const RowSource& shapes, const FitLimits& limits, const int* firsts) const {
  Buffer<Choice> choices(executor_, shapes.rows());
  for (const Chunk chunk : shapes.chunks) {
    const double* const rows = shapes.read(chunk);
    Buffer<double> mismatches(executor_, count_ * chunk.count), max_gaps(executor_, count_ * chunk.count);
    for (Index k = 0; k < count_; ++k) {
      run(executor_, AlignTask{.shapes = rows,
                               .count = chunk.count,
                               .points = static_cast<int>(shapes.columns / 3),
                               .fitted = points_,
                               .targets = coordinates_.data() + k * 3 * points_,
                               .mismatch = mismatches.data() + k * chunk.count,
                               .max_gap = max_gaps.data() + k * chunk.count});
    }
    run(executor_, ChoiceTask{mismatches.data(), max_gaps.data(), chunk.count, count_, limits.tolerance,
                              limits.max_gap.value_or(infinity), firsts != nullptr ? firsts + chunk.first : nullptr,
                              choices.data() + chunk.first});
  }
  return choices;
}

Buffer<Offset> Targets::offsets(const RowSource& shapes, const Choice* choices, Detail detail) const {
  const Index each = detail == Detail::by_region ? region_count : fit_points;
  Buffer<Offset> offsets(executor_, shapes.rows() * each);
  for (const Chunk chunk : shapes.chunks) {
    OffsetsTask task{shapes.read(chunk), chunk.count, static_cast<int>(shapes.columns / 3), coordinates_.data(),
                     choices + chunk.first};
    (detail == Detail::by_region ? task.by_region : task.by_point) = offsets.data() + chunk.first * each;
    run(executor_, task);
  }
  return offsets;
}

}  // namespace facewright
