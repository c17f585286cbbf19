// Experimental variograms of one large set, with any lags and any sectors of direction.
#pragma once

#include "kernels/math/site_search.hpp"
#include "kernels/math/team.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE int slot_count(const PairSumsTask& task) { return (task.edges + 1) * (task.lags + 1); }

template <class Value>
struct PairTerms {
  Value slot;  ///< Once its fraction is dropped
  Value distance, square;
};

/// The cotangent falls all through the half circle, so counting the edges passed needs no arc tangent.
template <class Value>
FW_INLINE Value sector_of(Value dx, Value dy, const double* edge_cotangents, int edges) {
  const Value along = select(dy < 0.0, -dx, dx), across = magnitude(dy);
  Value sector = 0.0;
  for (int edge = 0; edge < edges; ++edge)
    sector = select(along <= across * edge_cotangents[edge], sector + 1.0, sector);
  return sector;
}

/// A pair that does not count goes with those beyond the cutoff.
template <class Value, class Flag>
FW_INLINE PairTerms<Value> pair_terms(const PairSumsTask& task, Value dx, Value dy, Value difference, Flag counts) {
  const Value distance = root(dx * dx + dy * dy), beyond = 1.0 * task.lags;
  const Value lag = select(counts, lesser(distance * task.lags_per_length, beyond), beyond);
  return {sector_of(dx, dy, task.edge_cotangents, task.edges) * (task.lags + 1.0) + lag, distance, square(difference)};
}

FW_INLINE void add(LagSums& sums, const LagSums& more) {
  sums.distances += more.distances;
  sums.squares += more.squares;
  sums.pairs += more.pairs;
}

/// Each lane has its own copy of the sums, (slots, Copies), so none waits for another and no order of work changes the
/// result. add_pairs(site, first, count) is the device's way to add the pairs of a site with a run of others.
template <int Copies, class Team, class AddPairs>
FW_INLINE void sum_pairs_of_tile(const Team& team, const PairSumsTask& task, Index item, LagSums* copies,
                                 AddPairs add_pairs) {
  const SiteTree& tree = task.tree;
  const int slots = slot_count(task), tile = task.first_tile + static_cast<int>(item);
  FW_SHARE(team, i, slots * Copies) copies[i] = {};
  team.sync();
  const int first = tile * tile_sites, last = lesser(first + tile_sites, tree.sites);
  for_tiles_in_reach(tree, tile, task.cutoff, [&](int other) FW_INLINE_LAMBDA {
    const SiteBox box = tree.boxes[tree.first_leaf / (tile_sites / leaf_sites) + other];
    for (int site = first; site < last; ++site) {
      const double x = tree.x[site], y = tree.y[site];
      if (squared_gap({x, y, x, y}, box) <= square(task.cutoff))
        add_pairs(site, other * tile_sites, other == tile ? site - first : tile_sites);
    }
  });
  team.sync();
  FW_SHARE(team, slot, slots) {
    LagSums total{};
    for (int copy = 0; copy < Copies; ++copy) add(total, copies[slot * Copies + copy]);
    task.sums[item * slots + slot] = total;
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
