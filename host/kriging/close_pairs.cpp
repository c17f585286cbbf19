#include "host/kriging/close_pairs.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace facewright {

Matrix close_pair_guesses(const OrderedSet& set, const Ranges& ranges, Index count) {
  // Sorted by x, each point need only be tried with those that follow it closely.
  std::vector<std::tuple<double, double, int>> sites(set.order.size());
  for (int i = 0; i < std::ssize(sites); ++i) {
    const Point& point = set.set.points[set.order[i]];
    sites[i] = {point.x / ranges.x, point.y / ranges.y, i};
  }
  std::ranges::sort(sites);

  std::priority_queue<std::tuple<double, int, int>> closest;
  double squared_reach = 1;
  for (auto site = sites.begin(); site != sites.end(); ++site) {
    const auto [x, y, place] = *site;
    for (const auto& [other_x, other_y, other_place] : std::span(site + 1, sites.end())) {
      const double dx = other_x - x, dy = other_y - y;
      if (dx * dx >= squared_reach) break;
      if (dx * dx + dy * dy >= squared_reach) continue;
      closest.emplace(dx * dx + dy * dy, place, other_place);
      if (std::ssize(closest) > count) closest.pop();
      if (std::ssize(closest) == count) squared_reach = std::get<0>(closest.top());
    }
  }

  Matrix guesses(std::ssize(closest), std::ssize(sites), Array<double>(closest.size() * sites.size(), 0));
  for (Index row = guesses.rows - 1; row >= 0; --row, closest.pop()) {
    guesses(row, std::get<1>(closest.top())) = 1;
    guesses(row, std::get<2>(closest.top())) = -1;
  }
  return guesses;
}

}  // namespace facewright
