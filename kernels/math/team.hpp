// A Team is the threads that share one problem. All of them call each routine, and all get the result of a reduction.
// Only sync() orders their memory. This is the CPU's team; the GPU's warp and block are in cuda/schedules/team.cuh.
#pragma once

#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

struct Serial {
  FW_INLINE static constexpr int rank() { return 0; }
  FW_INLINE static constexpr int size() { return 1; }
  FW_INLINE static void sync() {}
  /// Calls body(team) with a part of the team that can reduce cheaply, and ends with the whole team in step.
  template <class Body>
  FW_INLINE static void lead(Body body) {
    body(Serial());
  }
  template <class Value, class Combine>
  FW_INLINE static Value reduce(Value value, Combine /*combine*/) {
    return value;
  }
  /// Returns `total` plus the values of the lower ranks, and adds everyone's to `total`.
  template <class Value>
  FW_INLINE static Value running_sum(Value value, Value& total) {
    const Value before = total;
    total += value;
    return before;
  }
};

/// Loops `index` over this thread's share of [0, count).
// NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is a name that the loop declares
#define FW_SHARE(team, index, count) for (int index = (team).rank(); (index) < (count); (index) += (team).size())

template <class Team, class Value>
FW_INLINE Value sum(const Team& team, Value value) {
  return team.reduce(value, [](Value a, Value b) { return a + b; });
}

template <class Team, class Value>
FW_INLINE Value least(const Team& team, Value value) {
  return team.reduce(value, [](Value a, Value b) { return lesser(a, b); });
}

template <class Team, class Value>
FW_INLINE Value greatest(const Team& team, Value value) {
  return team.reduce(value, [](Value a, Value b) { return greater(a, b); });
}

/// The first index in [0, count) of least finite cost, or count if there is none.
template <class Team, class Cost>
FW_INLINE int cheapest(const Team& team, int count, Cost cost) {
  double lowest = infinity;
  int best = count;
  FW_SHARE(team, i, count) {
    if (const double price = cost(i); price < lowest) {
      lowest = price;
      best = i;
    }
  }
  return least(team, least(team, lowest) == lowest ? best : count);
}

/// Calls use(i, the sum of amount(j) for j < i) for each i in [0, count), and returns the whole sum.
template <class Team, class Amount, class Use>
FW_INLINE auto with_running_sum(const Team& team, int count, Amount amount, Use use) {
  using Sum = decltype(amount(0));
  Sum total = 0;
  for (int first = 0; first < count; first += team.size()) {
    const int i = first + team.rank();
    const Sum before = team.running_sum(i < count ? amount(i) : Sum(0), total);
    if (i < count) use(i, before);
  }
  team.sync();
  return total;
}

}  // namespace facewright::kernels::inline FW_TARGET
