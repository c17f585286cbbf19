// Sets of points, one to a lane.
#pragma once

#include "kernels/cpu/lane_order.hpp"
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/scratch.hpp"
#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A batch in order of size, largest first.
class SortedSets {
 public:
  explicit SortedSets(const Sets& sets) : sets_(sets), order_(sets.count) { order_by_size(sets, order_.data()); }

  const Sets& sets() const { return sets_; }
  /// Lanes past the end repeat the last set, and so write the same results to the same place.
  Index at(Index place) const { return order_[lesser(place, sets_.count - 1)]; }
  /// Room for the sets from this place on. Even sets that are too small get a system, which fails.
  int capacity_from(Index place) const { return greater(size_of(sets_, at(place)), drift_terms + 1); }

 private:
  Sets sets_;
  Scratch<Index> order_;
};

/// Smaller sets are padded at the front, where the padding meets no other point and needs no reflection.
struct SetPack {
  SetPack() = default;
  /// Loads and standardises the sets from place `first` on, padded to `padded_count` points.
  SetPack(const SortedSets& sorted, Index first, int padded_count, const double* sills, Ranges ranges,
          const Sites<Pack>& sites)
      : count(padded_count) {
    const Sets& sets = sorted.sets();
    for (int lane = 0; lane < lanes; ++lane) {
      set[lane] = sorted.at(first + lane);
      padding[lane] = count - size_of(sets, set[lane]);
      sill.set_lane(lane, sills[set[lane]]);
      const double* point = coordinates_of(sets, set[lane]);
      for (int i = 0; i < count; ++i) {
        const bool present = i >= padding[lane];
        sites.x[i].set_lane(lane, present ? point[0] : 0);
        sites.y[i].set_lane(lane, present ? point[1] : 0);
        sites.drift(0)[i].set_lane(lane, present ? 1 : 0);
        point += present ? sets.dimensions : 0;
      }
    }
    outcome = standardise(Serial(), sites, count, ranges, sill);
  }

  Status status(int lane) const { return to_status(outcome.code.lane(lane)); }

  int count;
  Index set[lanes];
  int padding[lanes];
  Pack sill = 0.0;
  Outcome<Pack> outcome;
};

}  // namespace facewright::kernels::inline FW_TARGET
