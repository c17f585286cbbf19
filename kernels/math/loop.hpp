// Closed polylines: their length, smoothing, splines and sparsing. Each routine ends with the team in step.
#pragma once

#include "kernels/math/point.hpp"

namespace facewright::kernels::inline FW_TARGET {

struct Loop {
  Point* points;
  int count;

  /// For an index within one turn of [0, count).
  FW_INLINE int wrap(int i) const { return i < 0 ? i + count : i >= count ? i - count : i; }
  FW_INLINE Point operator[](int i) const { return points[wrap(i)]; }
  /// The length of the segment that leaves point i.
  FW_INLINE double step(int i) const { return norm((*this)[i + 1] - (*this)[i]); }
};

/// Fills steps[i] with loop.step(i), and returns their sum.
template <class Team>
FW_INLINE double measure_steps(const Team& team, Loop loop, double* steps) {
  double length = 0;
  FW_SHARE(team, i, loop.count) length += steps[i] = loop.step(i);
  team.sync();
  return sum(team, length);
}

/// Fills arcs[0..count] with the distance along the loop to each point, and back to the first.
template <class Team>
FW_INLINE void measure_arcs(const Team& team, Loop loop, double* arcs) {
  const double length = with_running_sum(
      team, loop.count, [&](int i) { return loop.step(i); }, [&](int i, double before) { arcs[i] = before; });
  if (team.rank() == 0) arcs[loop.count] = length;
  team.sync();
}

/// The area enclosed, along the normal about which the loop runs anticlockwise.
template <class Team>
FW_INLINE Point vector_area(const Team& team, Loop loop, Point centre) {
  Point twice{};
  FW_SHARE(team, i, loop.count) twice = twice + cross(loop.points[i] - centre, loop[i + 1] - centre);
  return 0.5 * sum(team, twice);
}

template <class Team, class Keep>
FW_INLINE Loop filter(const Team& team, Loop loop, Keep keep, Point* kept) {
  const auto copy = [&](int i, int place) {
    if (keep(i)) kept[place] = loop.points[i];
  };
  return {kept, with_running_sum(team, loop.count, [&](int i) { return keep(i) ? 1 : 0; }, copy)};
}

/// Each point becomes the mean of itself and its two neighbours.
template <class Team>
FW_INLINE Loop average_neighbours(const Team& team, Loop loop, Point* smoothed) {
  FW_SHARE(team, i, loop.count) smoothed[i] = (1.0 / 3) * (loop[i - 1] + loop.points[i] + loop[i + 1]);
  team.sync();
  return {smoothed, loop.count};
}

/// The slope at point i of the parabola through it and its neighbours, against chord length.
FW_INLINE Point tangent(Loop loop, int i) {
  const Point arriving = loop[i] - loop[i - 1];
  const Point leaving = loop[i + 1] - loop[i];
  const double before = norm(arriving);
  const double after = norm(leaving);
  return (1 / (before + after)) * ((after / before) * arriving + (before / after) * leaving);
}

/// Passes a periodic cubic Hermite spline through the loop, and cuts segment i of it into parts(i).
template <class Team, class Parts>
FW_INLINE Loop subdivide(const Team& team, Loop loop, Parts parts, Point* filled) {
  const auto fill = [&](int i, int first) {
    const Point chord = loop[i + 1] - loop[i];
    const Point start_bend = norm(chord) * tangent(loop, i) - chord;
    const Point end_bend = chord - norm(chord) * tangent(loop, i + 1);
    const int count = parts(i);
    for (int part = 0; part < count; ++part) {
      const double t = static_cast<double>(part) / count;
      filled[first + part] = loop[i] + t * chord + t * (1 - t) * between(start_bend, end_bend, t);
    }
  };
  return {filled, with_running_sum(team, loop.count, parts, fill)};
}

/// Takes `count` points at even steps of arc length, the first of them `lead` before the loop's own first point.
template <class Team>
FW_INLINE void resample(const Team& team, Loop loop, const double* arcs, double lead, int count, Point* samples) {
  const double length = arcs[loop.count];
  const double stride = length / count;
  FW_SHARE(team, k, count) {
    const double ahead = k * stride - lead;
    const double arc = ahead < 0 ? ahead + length : ahead;
    int i = 0;
    for (int span = loop.count; span > 1; span -= span / 2) i += arcs[i + span / 2] <= arc ? span / 2 : 0;
    samples[k] = between(loop.points[i], loop[i + 1], (arc - arcs[i]) / (arcs[i + 1] - arcs[i] + 1e-300));
  }
  team.sync();
}

/// Deletes the point that lies nearest to the chord between its neighbours, again and again, until `count` remain.
template <class Team>
FW_ROUTINE void sparse_by_deviation(const Team& team, Loop loop, int count, double* costs, int* before, int* after,
                                    Point* kept) {
  const auto price = [&](int i) {
    costs[i] = distance_to_segment(loop.points[i], loop.points[before[i]], loop.points[after[i]]);
  };
  FW_SHARE(team, i, loop.count) {
    before[i] = loop.wrap(i - 1);
    after[i] = loop.wrap(i + 1);
    price(i);
  }
  for (int left = loop.count; left > count; --left) {
    team.sync();
    const int victim = cheapest(team, loop.count, [&](int i) { return costs[i]; });
    team.sync();
    if (team.rank() == 0) {
      after[before[victim]] = after[victim];
      before[after[victim]] = before[victim];
      price(before[victim]);
      price(after[victim]);
      costs[victim] = infinity;
    }
  }
  team.sync();
  filter(team, loop, [&](int i) { return costs[i] < infinity; }, kept);
}

}  // namespace facewright::kernels::inline FW_TARGET
