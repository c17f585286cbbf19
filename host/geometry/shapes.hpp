// Lines and shapes on the host, and their alignment on an executor.
#pragma once

#include <span>
#include <vector>

#include "facewright/population.hpp"
#include "kernels/core/table.hpp"
#include "kernels/core/tasks.hpp"

namespace facewright {

/// Reads a flat array of x, y, z.
std::vector<Point> to_points(std::span<const double> coordinates);

/// The seal line, and then the delineators.
std::vector<Point> all_points(const SealArea& area);

std::vector<Point> centred(std::span<const Point> points);

/// A periodic spline through a closed line, with each segment cut into `parts`.
std::vector<Point> subdivided(std::vector<Point> line, int parts);

/// Points at even steps of arc length round a closed line, from its first point.
std::vector<Point> resampled(std::vector<Point> line, int count);

/// Shapes to align to, in an executor's memory.
class Targets {
 public:
  /// All have the same number of points. A shape with more is fitted on its first ones.
  Targets(const Executor& executor, std::span<const std::vector<Point>> shapes);
  Targets(const Executor& executor, const std::vector<Point>& shape) : Targets(executor, {&shape, 1}) {}

  /// Aligns rows of `columns` coordinates, which may be done in place. `choices` is as for `fit`.
  void align(const double* shapes, Index count, Index columns, double* aligned, const int* choices = nullptr) const;

  struct Fit {
    Buffer<double> mismatches, max_gaps;
  };
  /// Holds each shape against the target that `choices` names, or if it is null against the first.
  Fit fit(const kernels::RowSource& shapes, const int* choices = nullptr) const;

  /// Holds each shape against every target: see kernels::ChoiceTask.
  Buffer<kernels::Choice> choose(const kernels::RowSource& shapes, const FitLimits& limits,
                                 const int* firsts = nullptr) const;

  enum class Detail { by_region, by_point };
  /// From each seal line to its first choice: see kernels::OffsetsTask.
  Buffer<Offset> offsets(const kernels::RowSource& shapes, const kernels::Choice* choices, Detail detail) const;

 private:
  Executor executor_;
  int count_;
  int points_;
  Buffer<double> coordinates_;
};

}  // namespace facewright
