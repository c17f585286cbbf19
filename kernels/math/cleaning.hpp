// Turns a hand's trace into a smooth simple loop, or finds why it is not one.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/math/loop.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A loop that is rewritten step by step, to and fro between two arrays.
struct Draft {
  Loop loop;
  Point* spare;
  double* steps;
  int* flags;
  double length = 0;

  FW_INLINE double mean_step() const { return length / loop.count; }
  FW_INLINE void replace(Loop next) {
    spare = loop.points;
    loop = next;
  }
  /// Drops the flagged points, and returns how many there were.
  template <class Team>
  FW_INLINE int drop_flagged(const Team& team) {
    team.sync();
    int dropped = 0;
    FW_SHARE(team, i, loop.count) dropped += flags[i];
    dropped = sum(team, dropped);
    if (dropped > 0) {
      replace(filter(team, loop, [&](int i) { return flags[i] == 0; }, spare));
      length = measure_steps(team, loop, steps);
    }
    team.sync();
    return dropped;
  }
};

inline constexpr double repeat_distance = 0.5;
inline constexpr int longest_slip = 3;  ///< In points

FW_INLINE void drop_closing_point(Loop& loop) {
  if (loop.step(loop.count - 1) < repeat_distance) --loop.count;
}

/// How many points there are before the trace passes its start again, in the direction in which it set out.
template <class Team>
FW_INLINE int points_in_first_lap(const Team& team, Loop loop) {
  constexpr double baseline = 4;  // Long enough for tremor not to turn the heading
  constexpr double gate_radius = 8;
  const Point start = loop.points[0];
  int ahead = 1;
  while (ahead < loop.count / 4 && squared_norm(loop.points[ahead] - start) < square(baseline)) ++ahead;
  const Point heading = loop.points[ahead] - start;

  int lap = loop.count;
  FW_SHARE(team, i, loop.count) {
    if (i <= loop.count / 3) continue;
    const double from = dot(loop.points[i - 1] - start, heading);
    const double to = dot(loop.points[i] - start, heading);
    if (from <= 0 && to > 0 &&
        norm(between(loop.points[i - 1], loop.points[i], from / (from - to)) - start) < gate_radius) {
      lap = lesser(lap, i);
    }
  }
  return least(team, lap);
}

/// A slip on the very first points hides the end of the lap, and the overshoot hides the slip. The lap is then counted
/// from just after them, and their second tracing takes their place.
template <class Team>
FW_INLINE int settle_first_lap(const Team& team, Loop loop) {
  for (int skipped = 0; skipped <= longest_slip; ++skipped) {
    const int lap = points_in_first_lap(team, {loop.points + skipped, loop.count - skipped});
    if (lap + skipped == loop.count) continue;
    team.sync();
    FW_SHARE(team, i, skipped) loop.points[i] = loop.points[lap + i];
    team.sync();
    return lap;
  }
  return loop.count;
}

template <class Team>
FW_INLINE int drop_repeats(const Team& team, Draft& draft) {
  const double reach = lesser(repeat_distance, 0.1 * draft.mean_step());
  const int count = draft.loop.count;
  // The first point always stays: with no known midline it is the bridge.
  FW_SHARE(team, i, count) {
    draft.flags[i] = i > 0 && (draft.steps[i - 1] <= reach || (i == count - 1 && draft.steps[i] <= reach)) ? 1 : 0;
  }
  return draft.drop_flagged(team);
}

/// Where the hand went back along the line and then forward again, drops all but the first pass.
template <class Team>
FW_INLINE int drop_retraced(const Team& team, Draft& draft) {
  constexpr int longest_fold = 24;
  constexpr double tremor = 1.5;
  const Point* points = draft.loop.points;
  const int count = draft.loop.count;
  // Few traces ever turn back, and the rest are spared the search.
  int turns = 0;
  FW_SHARE(team, i, count - 2) turns += dot(points[i + 1] - points[i], points[i + 2] - points[i + 1]) < 0 ? 1 : 0;
  if (sum(team, turns) == 0) return 0;

  const double reach = lesser(tremor, 0.5 * draft.mean_step());
  FW_SHARE(team, i, count) {
    bool retraced = false;
    for (int j = greater(i - longest_fold, 1); j < i && !retraced; ++j) {
      retraced = dot(points[i] - points[j], points[j] - points[j - 1]) <= 0 &&
                 distance_to_segment(points[i], points[j - 1], points[j]) < reach;
    }
    draft.flags[i] = retraced ? 1 : 0;
  }
  return draft.drop_flagged(team);
}

/// Whether the stylus jumped off the line just before point `first`, and back after `run` points.
FW_INLINE bool is_slip(const Draft& draft, int first, int run, double jump) {
  constexpr double least_depth = 2;
  const Loop loop = draft.loop;
  if (draft.steps[loop.wrap(first + run - 1)] <= jump) return false;
  const Point from = loop[first - 1];
  const Point to = loop[first + run];
  const double depth = greater(least_depth, 0.6 * norm(to - from));
  for (int i = first; i < first + run; ++i) {
    if (distance_to_segment(loop[i], from, to) <= depth) return false;
  }
  return true;
}

template <class Team>
FW_INLINE int drop_slips(const Team& team, Draft& draft) {
  const double jump = 1.5 * draft.mean_step();
  const Loop loop = draft.loop;
  FW_SHARE(team, i, loop.count) {
    bool slipped = false;
    for (int first = i - longest_slip + 1; first <= i; ++first) {
      if (draft.steps[loop.wrap(first - 1)] <= jump) continue;
      for (int run = i - first + 1; run <= longest_slip; ++run) slipped = slipped || is_slip(draft, first, run, jump);
    }
    draft.flags[i] = slipped ? 1 : 0;
  }
  return draft.drop_flagged(team);
}

/// A stretch that leaves the line and comes back near to where it left.
struct Spur {
  int points = 0;
  double excess = 0;  ///< Of its length, over what any bend of a seal line has
};

/// Over a few millimetres a seal line bends less than a half circle. Round the sharpest bridge of a nose, an arc is
/// under three times its chord.
FW_INLINE double longest_arc(double chord) { return chord * lesser(0.5 * M_PI + chord / 8, 3.0); }

/// The most marked spur that leaves point `from`.
FW_INLINE Spur spur_after(const Draft& draft, int from) {
  constexpr int most_points = 48;
  const Loop loop = draft.loop;
  Spur spur;
  double arc = draft.steps[from];
  for (int points = 1; points < lesser(loop.count / 4, most_points); ++points) {
    arc += draft.steps[loop.wrap(from + points)];
    const double excess = arc - longest_arc(norm(loop[from + points + 1] - loop[from]));
    if (excess > spur.excess) spur = {points, excess};
  }
  return spur;
}

/// A stylus that is lifted while it records leaves a spur, as does one that comes down at the start.
template <class Team>
FW_INLINE int drop_spur(const Team& team, Draft& draft) {
  constexpr double tremor = 2.5;
  const Loop loop = draft.loop;
  // Few traces have a corner of 60°, and the rest are spared the search.
  int corners = 0;
  FW_SHARE(team, i, loop.count) {
    const double along = dot(loop[i] - loop[i - 1], loop[i + 1] - loop[i]);
    corners += along < 0.5 * draft.steps[loop.wrap(i - 1)] * draft.steps[i] ? 1 : 0;
  }
  if (sum(team, corners) == 0) return 0;

  const int from = cheapest(team, loop.count, [&](int i) { return -spur_after(draft, i).excess; });
  if (from == loop.count) return 0;
  const Spur spur = spur_after(draft, from);
  if (spur.excess < tremor) return 0;
  FW_SHARE(team, i, loop.count) draft.flags[i] = loop.wrap(i - from - 1) < spur.points ? 1 : 0;
  return draft.drop_flagged(team);
}

FW_INLINE bool has_too_many_slips(const Repairs& repairs, Loop loop) { return repairs.slips > 3 + loop.count / 10; }

/// Whether a cleaned loop could be a seal line in mm.
template <class Team>
FW_INLINE Status check_loop(const Team& team, const Draft& draft, Preparation& report) {
  constexpr double widest_gap = 30;
  constexpr double least_roundness = 0.25;  // 4πA/L² is 1 for a circle, and about 0.8 for a seal line
  const Loop loop = draft.loop;
  const Point centre = centroid(team, loop.points, loop.count);
  double radii = 0;
  double gap = 0;
  FW_SHARE(team, i, loop.count) {
    radii += norm(loop.points[i] - centre);
    gap = greater(gap, draft.steps[i]);
  }
  const double diameter = 2 * sum(team, radii) / loop.count;
  gap = greatest(team, gap);

  if (has_too_many_slips(report.repairs, loop)) return Status::tangled_trace;
  report.evidence[0] = static_cast<float>(diameter);
  if (!(diameter >= least_seal_diameter && diameter <= greatest_seal_diameter)) return Status::impossible_size;
  // Points out of order leave gaps too, so this comes first.
  const double roundness = 4 * M_PI * norm(vector_area(team, loop, centre)) / square(draft.length);
  if (roundness < least_roundness) return Status::tangled_trace;
  report.evidence[0] = static_cast<float>(gap);
  return gap > greater(widest_gap, 3 * draft.mean_step()) ? Status::open_trace : Status::ok;
}

/// Returns whether enough points are left.
template <class Team>
FW_INLINE bool drop_repeats_and_slips(const Team& team, Draft& draft, Repairs& repairs) {
  constexpr int rounds = 3;  // A wild point lengthens the mean step, and so hides lesser slips until it has gone
  drop_closing_point(draft.loop);
  draft.length = measure_steps(team, draft.loop, draft.steps);
  for (int round = 0;; ++round) {
    repairs.repeats += drop_repeats(team, draft);
    if (draft.loop.count < min_seal_points) return false;
    if (round == rounds) return true;
    const int slips = drop_slips(team, draft);
    const int retraced = slips == 0 ? drop_retraced(team, draft) : 0;
    if (slips + retraced == 0) return true;
    repairs.slips += slips;
    repairs.repeats += retraced;
  }
}

/// Slips go before the overshoot, since one near the start would hide the end of the lap. The cut makes a new join, so
/// they are sought once more after it. Spurs come last, since an overshoot looks like one.
template <class Team>
FW_ROUTINE Status clean(const Team& team, Draft& draft, Preparation& report) {
  Repairs& repairs = report.repairs;
  while (drop_repeats_and_slips(team, draft, repairs)) {
    const int lap = repairs.overshoot > 0 ? draft.loop.count : settle_first_lap(team, draft.loop);
    if (lap < draft.loop.count) {
      repairs.overshoot = draft.loop.count - lap;
      draft.loop.count = lap;
      continue;
    }
    const int lifted = has_too_many_slips(repairs, draft.loop) ? 0 : drop_spur(team, draft);
    if (lifted == 0) return check_loop(team, draft, report);
    repairs.slips += lifted;
  }
  return Status::too_few_points;
}

/// Averaging suits a hand's 2-3 mm steps. It would shrink a coarser trace, which gets a spline instead.
template <class Team>
FW_ROUTINE void smooth(const Team& team, Draft& draft, Repairs& repairs) {
  constexpr double coarse_step = 4.5;
  constexpr double usual_step = 2.6;
  repairs.coarse = draft.mean_step() > coarse_step;
  if (!repairs.coarse) return draft.replace(average_neighbours(team, draft.loop, draft.spare));

  const int room = filled_in_points - draft.loop.count;
  const double step = room > 0 ? greater(usual_step, draft.length / room) : infinity;
  const auto parts = [&](int i) { return 1 + static_cast<int>(draft.steps[i] / step); };
  draft.replace(subdivide(team, draft.loop, parts, draft.spare));
}

}  // namespace facewright::kernels::inline FW_TARGET
