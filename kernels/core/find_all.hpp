// Searches over a whole population, on every thread. Beside a GPU, one thread's pass over a million faces is dear.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/core/workers.hpp"

namespace facewright::kernels {

/// The items in [0, count) for which matches(item) holds, in order.
template <class Matches>
Array<Index> find_all(const Workers& workers, Index count, const Matches& matches) {
  constexpr Index block_items = 8192;
  const Index blocks = (count + block_items - 1) / block_items;
  const auto for_each_match = [&](Index block, const auto& use) {
    const Index last = std::min(count, (block + 1) * block_items);
    for (Index item = block * block_items; item < last; ++item) {
      if (matches(item)) use(item);
    }
  };
  std::vector<Index> starts(blocks + 1);
  workers.for_each(blocks, [&](Index block) {
    Index total = 0;
    for_each_match(block, [&](Index /*item*/) { ++total; });
    starts[block + 1] = total;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  Array<Index> found(starts.back());
  workers.for_each(blocks, [&](Index block) {
    Index next = starts[block];
    if (next < starts[block + 1]) for_each_match(block, [&](Index item) { found[next++] = item; });
  });
  return found;
}

}  // namespace facewright::kernels
