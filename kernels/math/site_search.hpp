// Searches in a tree of sites: for the tiles within reach of a tile, and for the sites nearest to a place.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/core/scattered_tasks.hpp"
#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE double squared_gap(const SiteBox& a, const SiteBox& b) {
  return square(greater(greater(a.low_x - b.high_x, b.low_x - a.high_x), 0.0)) +
         square(greater(greater(a.low_y - b.high_y, b.low_y - a.high_y), 0.0));
}

/// Calls visit(other) for each tile up to this one whose box is within reach of its own, in order.
template <class Visit>
FW_INLINE void for_tiles_in_reach(const SiteTree& tree, int tile, double reach, Visit visit) {
  const int first_tile = tree.first_leaf / (tile_sites / leaf_sites);
  const SiteBox own = tree.boxes[first_tile + tile];
  // The tile itself is always in reach, and ends the walk.
  for (int node = 1;;) {
    const bool near = squared_gap(own, tree.boxes[node]) <= reach * reach;
    if (near && node < first_tile) {
      node *= 2;
      continue;
    }
    if (near) visit(node - first_tile);
    if (node == first_tile + tile) return;
    while (node % 2 == 1) node /= 2;
    ++node;
  }
}

/// The best sites so far. Each is one integer: its squared distance, rounded to 27 bits, and then its number. So no two
/// tie, and choosing among them is counting, which takes no branches. A heap would mispredict at every step.
class NearestSites {
 public:
  using Key = std::int64_t;

  FW_INLINE explicit NearestSites(int wanted) : wanted_(wanted) {}

  FW_INLINE bool may_hold_better(double squared_distance) const { return key(squared_distance, 0) <= worst_; }

  FW_INLINE void offer_leaf(const SiteTree& tree, int first, double x, double y, Index left_out) {
    Key offered[leaf_sites];
    for (int i = 0; i < leaf_sites; ++i) {
      const int site = first + i;
      const Key own = key(square(tree.x[site] - x) + square(tree.y[site] - y), site);
      offered[i] = site == left_out || site >= tree.sites ? INT64_MAX : own;
    }
    count_ = append_up_to(worst_, offered, leaf_sites, count_);
    if (count_ >= 2 * wanted_) keep_best();
  }

  FW_INLINE void finish(int* sites) {
    if (count_ > wanted_) keep_best();
    for (int i = 0; i < wanted_; ++i) sites[i] = static_cast<int>(keys_[i] & site_mask);
  }

 private:
  static constexpr Key site_mask = (Key{1} << site_bits) - 1;

  template <class To, class From>
  FW_INLINE static To same_bits(From from) {
    To to;
    ::memcpy(&to, &from, sizeof to);
    return to;
  }
  FW_INLINE static Key key(double squared_distance, int site) {
    return ((same_bits<Key>(squared_distance) + site_mask / 2) & ~site_mask) | site;
  }

  FW_INLINE int append_up_to(Key limit, const Key* offered, int offers, int count) {
    for (int i = 0; i < offers; ++i) {
      const Key each = keys_[count] = offered[i];
      count += each <= limit ? 1 : 0;
    }
    return count;
  }

  /// The number of sites grows in step with the squared distance, so interpolation soon finds a limit that takes just
  /// enough. Each try also moves an end of the bracket on to a key, which bounds the number of tries.
  FW_INLINE void keep_best() {
    Key low = 0, high = 0;
    for (int i = 0; i < count_; ++i) high = keys_[i] > high ? keys_[i] : high;
    for (int below = 0, within = count_; within != wanted_;) {
      const double from = same_bits<double>(low), share = (wanted_ - below - 0.5) / (within - below - 1);
      const Key limit = lesser(same_bits<Key>(from + share * (same_bits<double>(high) - from)), high - 1);
      Key taken = 0, last_taken = 0, first_left = INT64_MAX;
      for (int i = 0; i < count_; ++i) {
        const Key is_taken = -Key{keys_[i] <= limit}, if_taken = keys_[i] & is_taken;
        taken -= is_taken;
        last_taken = if_taken > last_taken ? if_taken : last_taken;
        first_left = lesser(first_left, keys_[i] | (is_taken & INT64_MAX));
      }
      if (taken < wanted_) {
        low = first_left;
        below = static_cast<int>(taken);
      } else {
        high = last_taken;
        within = static_cast<int>(taken);
      }
    }
    worst_ = high;
    count_ = append_up_to(worst_, keys_, count_, 0);
  }

  Key keys_[2 * most_neighbours + leaf_sites];
  Key worst_ = INT64_MAX - 1;
  int wanted_, count_ = 0;
};

/// Goes down the nearer child first, and comes back to the others while they may hold a better site.
FW_INLINE void find_neighbours(const NeighbourTask& task, Index place) {
  const SiteTree& tree = task.tree;
  const double x = task.x[place], y = task.y[place];
  const SiteBox spot{x, y, x, y};
  const Index left_out = task.first_left_out < 0 ? -1 : task.first_left_out + place;
  NearestSites nearest(task.neighbours);
  struct Branch {
    int node;
    double gap;
  } waiting[site_bits];
  waiting[0] = {1, 0};
  for (int count = 1; count > 0;) {
    Branch next = waiting[--count];
    while (next.node < tree.first_leaf && nearest.may_hold_better(next.gap)) {
      const int left = 2 * next.node;
      const double gaps[] = {squared_gap(spot, tree.boxes[left]), squared_gap(spot, tree.boxes[left + 1])};
      const int nearer = gaps[1] < gaps[0] ? 1 : 0;
      waiting[count] = {left + 1 - nearer, greater(gaps[0], gaps[1])};
      count += waiting[count].gap < infinity ? 1 : 0;
      next = {left + nearer, lesser(gaps[0], gaps[1])};
    }
    if (nearest.may_hold_better(next.gap))
      nearest.offer_leaf(tree, (next.node - tree.first_leaf) * leaf_sites, x, y, left_out);
  }
  nearest.finish(task.found + place * task.neighbours);
}

}  // namespace facewright::kernels::inline FW_TARGET
