// One trace from the digitiser to its oriented, sparsed and resampled rows.
#pragma once

#include "kernels/math/cleaning.hpp"
#include "kernels/math/orientation.hpp"

namespace facewright::kernels::inline FW_TARGET {

struct PreparationSpace {
  template <class Memory>
  FW_INLINE PreparationSpace(Memory& memory, int capacity)
      : points(memory.template take<Point>(capacity)),
        spare(memory.template take<Point>(capacity)),
        lengths(memory.template take<double>(capacity + 1)),
        flags(memory.template take<int>(capacity)) {}

  Point *points, *spare;
  double* lengths;
  int* flags;
};

/// Returns whether all are finite.
template <class Team>
FW_INLINE bool load_points(const Team& team, const Point* source, int count, bool mirror, Point* points) {
  int faults = 0;
  FW_SHARE(team, i, count) {
    const Point p = source[i];
    points[i] = {mirror ? -p.x : p.x, p.y, p.z};
    faults += is_finite(p.x + p.y + p.z) ? 0 : 1;
  }
  team.sync();
  return sum(team, faults) == 0;
}

template <class Team>
FW_INLINE Status find_stray_delineator(const Team& team, Loop line, int delineators, Preparation& report) {
  constexpr double leeway = 1.25;
  const Point centre = centroid(team, line.points, line.count);
  double reach = 0;
  FW_SHARE(team, i, line.count) reach = greater(reach, squared_norm(line.points[i] - centre));
  reach = square(leeway) * greatest(team, reach);
  const int stray = cheapest(team, delineators, [&](int i) {
    return squared_norm(line.points[line.count + i] - centre) > reach ? 0 : infinity;
  });
  report.evidence[0] = static_cast<float>(stray + 1);
  return stray < delineators ? Status::stray_delineator : Status::ok;
}

template <class Team>
FW_INLINE Status find_repeated_delineator(const Team& team, const Point* marks, int count, Preparation& report) {
  constexpr double same_site = 0.02;
  int pair = count * count;
  FW_SHARE(team, i, count) {
    for (int j = 0; j < i; ++j) {
      const Point apart = marks[i] - marks[j];
      if (square(apart.x) + square(apart.y) < square(same_site)) pair = lesser(pair, j * count + i);
    }
  }
  pair = least(team, pair);
  if (pair == count * count) return Status::ok;
  const int first = pair / count;
  report.evidence[0] = static_cast<float>(first + 1);
  report.evidence[1] = static_cast<float>(pair % count + 1);
  return Status::repeated_delineator;
}

template <class Team>
FW_INLINE void measure_extent(const Team& team, const Point* points, int count, Preparation& report) {
  double top = -infinity, bottom = infinity, right = -infinity, left = infinity;
  FW_SHARE(team, i, count) {
    top = greater(top, points[i].x);
    bottom = lesser(bottom, points[i].x);
    right = greater(right, points[i].y);
    left = lesser(left, points[i].y);
  }
  report.length = greatest(team, top) - least(team, bottom);
  report.width = greatest(team, right) - least(team, left);
}

/// Leaves the oriented line, and after it the delineators, in the draft.
template <class Team>
FW_INLINE Status orient_trace(const Team& team, const PrepareTask& task, Trace trace, Draft& draft, Frame& frame,
                              Preparation& report) {
  const int delineators = task.delineators;
  if (trace.seal.count < min_seal_points) return Status::too_few_points;
  if (trace.seal.count > max_seal_points) return Status::too_many_points;
  if (trace.delineators.count != delineators) return Status::wrong_delineator_count;
  draft.loop.count = static_cast<int>(trace.seal.count);
  if (!load_points(team, task.points + trace.seal.first, draft.loop.count, task.options.mirror, draft.loop.points)) {
    return Status::not_finite;
  }
  if (const Status status = clean(team, draft, report); status != Status::ok) return status;
  smooth(team, draft, report.repairs);

  const Loop line = draft.loop;
  Point* marks = line.points + line.count;
  if (!load_points(team, task.points + trace.delineators.first, delineators, task.options.mirror, marks)) {
    return Status::not_finite;
  }
  if (const Status status = find_stray_delineator(team, line, delineators, report); status != Status::ok) return status;
  if (const Status status = find_frame(team, line, delineators, task.options.orientation, frame);
      status != Status::ok) {
    return status;
  }

  const Pose& pose = frame.pose;
  FW_SHARE(team, i, line.count + delineators) {
    draft.spare[i] = to_frame(pose, i < line.count ? line[pose.first + pose.direction * i] : line.points[i]);
  }
  team.sync();
  draft.replace({draft.spare, line.count});
  marks = draft.loop.points + line.count;
  if (const Status status = find_repeated_delineator(team, marks, delineators, report); status != Status::ok) {
    return status;
  }
  team.sync();
  if (delineators == standard_delineators) report.repairs.sides_swapped = put_right_before_left(team, marks);
  const bool can_sparse = task.options.sparsing == Sparsing::even || line.count >= task.options.points;
  return can_sparse ? Status::ok : Status::too_few_points;
}

template <class Team>
FW_ROUTINE void prepare(const Team& team, const PrepareTask& task, Index face, const PreparationSpace& space) {
  const int delineators = task.delineators;
  const int kept = task.options.points;
  Point* oriented = task.oriented + face * task.capacity;
  Point* sparsed = task.sparsed + face * (kept + delineators);
  Point* curve = task.curves + face * (task.curve_points + delineators);

  Preparation report;
  Frame frame{};
  Draft draft{{space.points, 0}, space.spare, space.lengths, space.flags};
  report.status = orient_trace(team, task, task.traces[face], draft, frame, report);
  const Loop line = draft.loop;

  if (report.status == Status::ok) {
    report.points = line.count;
    measure_extent(team, line.points, line.count + delineators, report);
    FW_SHARE(team, i, line.count + delineators) oriented[i] = line.points[i];
    FW_SHARE(team, i, delineators) sparsed[kept + i] = curve[task.curve_points + i] = line.points[line.count + i];
    measure_arcs(team, line, space.lengths);
    resample(team, line, space.lengths, frame.lead, task.curve_points, curve);
    if (task.options.sparsing == Sparsing::even) {
      resample(team, line, space.lengths, frame.lead, kept, sparsed);
    } else {
      sparse_by_deviation(team, line, kept, space.lengths, space.flags, reinterpret_cast<int*>(draft.spare), sparsed);
    }
  } else {
    FW_SHARE(team, i, kept + delineators) sparsed[i] = {};
    FW_SHARE(team, i, task.curve_points + delineators) curve[i] = {};
  }

  if (team.rank() == 0) {
    task.sizes[face] = report.status == Status::ok ? line.count + delineators : 0;
    task.extents[2 * face] = report.length;
    task.extents[2 * face + 1] = report.width;
    task.reports[face] = report;
    if (task.poses != nullptr) task.poses[face] = frame.pose;
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
