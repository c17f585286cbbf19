// Rigid alignment of a shape with so many points that a team shares them.
#pragma once

#include "kernels/core/model_tasks.hpp"
#include "kernels/math/point.hpp"
#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE Point placed(const DensePose& pose, Point point) {
  const Point offset = point - pose.centre;
  return {dot(pose.x, offset), dot(pose.y, offset), dot(pose.z, offset)};
}

FW_INLINE Point unplaced(const DensePose& pose, Point point) {
  return pose.centre + point.x * pose.x + point.y * pose.y + point.z * pose.z;
}

template <class Team>
FW_INLINE void find_deviations(const Team& team, const DeviationTask& task, Index item) {
  Point* const shape = task.shapes + item * task.points;
  Point total{}, by_x{}, by_y{}, by_z{};
  FW_SHARE(team, i, task.points) {
    const Point point = shape[i], aim = task.target[i];
    total = total + point;
    by_x = by_x + point.x * aim, by_y = by_y + point.y * aim, by_z = by_z + point.z * aim;
  }
  by_x = sum(team, by_x), by_y = sum(team, by_y), by_z = sum(team, by_z);
  const Matrix3<double> turn =
      best_rotation<double>({{{by_x.x, by_x.y, by_x.z}, {by_y.x, by_y.y, by_y.z}, {by_z.x, by_z.y, by_z.z}}});
  const auto& r = turn.entries;
  DensePose pose{{r[0][0], r[0][1], r[0][2]},
                 {r[1][0], r[1][1], r[1][2]},
                 {r[2][0], r[2][1], r[2][2]},
                 (1.0 / task.points) * sum(team, total),
                 0};
  double squares = 0;
  FW_SHARE(team, i, task.points) {
    const Point deviation = placed(pose, shape[i]) - task.target[i];
    shape[i] = deviation;
    squares += squared_norm(deviation);
  }
  pose.squares = sum(team, squares);
  if (team.rank() == 0) task.poses[item] = pose;
}

}  // namespace facewright::kernels::inline FW_TARGET
