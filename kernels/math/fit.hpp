// Which mask a face is given, and where that mask departs from the face.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/math/point.hpp"
#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE void run_row(const ChoiceTask& task, Index row) {
  const auto mismatch = [&](int k) { return task.mismatches[k * task.count + row]; };
  const auto max_gap = [&](int k) { return task.max_gaps[k * task.count + row]; };
  const auto fits = [&](int k) { return mismatch(k) <= task.most_mismatch && max_gap(k) <= task.most_gap; };
  const auto best_but = [&](int passed_over) {
    int best = -1;
    for (int k = 0; k < task.target_count; ++k) {
      if (k == passed_over) continue;
      if (best < 0 || (fits(k) == fits(best) ? mismatch(k) < mismatch(best) : fits(k))) best = k;
    }
    return best;
  };
  const int first = task.firsts != nullptr ? task.firsts[row] : best_but(-1);
  const int second = best_but(first);
  task.choices[row] = {.first = first,
                       .second = second,
                       .mismatch = mismatch(first),
                       .max_gap = max_gap(first),
                       .second_mismatch = second < 0 ? infinity : mismatch(second),
                       .fits = fits(first),
                       .any_fits = fits(first) || (second >= 0 && fits(second))};
}

FW_INLINE Region region_of(int fit_point) {
  const double share = lesser(fit_point, fit_points - fit_point) * (1.0 / fit_points);
  if (share <= bridge_end) return Region::bridge;
  if (share <= nose_end) return Region::nose;
  return share <= cheek_end ? Region::cheek : Region::chin;
}

FW_INLINE void run_row(const OffsetsTask& task, Index row) {
  const double* const shape = task.shapes + row * 3 * task.points;
  const double* const target = task.targets + Index{task.choices[row].first} * 3 * fit_points;
  const auto at = [](const double* line, int i) { return Point{line[3 * i], line[3 * i + 1], line[3 * i + 2]}; };
  Point centre{};
  for (int i = 0; i < fit_points; ++i) centre = centre + (1.0 / fit_points) * at(shape, i);
  // This turns the shape onto the target, so its rows are the target's axes in the shape's frame.
  const Matrix3<double> rotation = best_rotation(covariance<double>(shape, target, fit_points));
  const auto axis = [&](int k) { return at(rotation.entries[k], 0); };

  Point sums[region_count] = {};  // Off the face, outward, and a count
  for (int i = 0; i < fit_points; ++i) {
    const Point aim = at(target, i);
    const Point gap = centre + aim.x * axis(0) + aim.y * axis(1) + aim.z * axis(2) - at(shape, i);
    // The line runs clockwise, so the outside is on its left.
    const Point along = at(shape, (i + 1) % fit_points) - at(shape, (i + fit_points - 1) % fit_points);
    const double outward = cross(along, gap).z * reciprocal_root(square(along.x) + square(along.y) + 1e-30);
    if (task.by_point != nullptr) task.by_point[row * fit_points + i] = {gap.z, outward};
    FW_UNROLL
    for (int region = 0; region < region_count; ++region) {
      if (region == static_cast<int>(region_of(i))) sums[region] = sums[region] + Point{gap.z, outward, 1};
    }
  }
  if (task.by_region == nullptr) return;
  FW_UNROLL
  for (int region = 0; region < region_count; ++region) {
    task.by_region[row * region_count + region] = {sums[region].x / sums[region].z, sums[region].y / sums[region].z};
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
