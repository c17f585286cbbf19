// Scattered sites. Variograms have a pair to a lane, and moving neighbourhoods a place to a lane.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"
#include "kernels/math/local_kriging.hpp"
#include "kernels/math/pair_sums.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr double lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};

/// All the terms are made before any is added: a scalar load from a vector that has only just been stored would stall.
FW_INLINE void add_pairs_in_lanes(const PairSumsTask& task, int site, int first, int count,
                                  LagSums* __restrict copies) {
  const SiteTree& tree = task.tree;
  const Pack x = tree.x[site], y = tree.y[site], value = tree.values[site], numbers = load(lane_numbers);
  alignas(64) double distances[tile_sites], squares[tile_sites];
  alignas(64) int slots[tile_sites];
  for (int j = 0; j < count; j += lanes) {
    const auto terms = pair_terms(task, load(tree.x + first + j) - x, load(tree.y + first + j) - y,
                                  load(tree.values + first + j) - value, numbers < 1.0 * (count - j));
    const native::Ints whole = __builtin_convertvector(terms.slot.parts[0], native::Ints) * lanes;
    __builtin_memcpy(slots + j, &whole, sizeof whole);
    store(terms.distance, distances + j);
    store(terms.square, squares + j);
  }
  for (int j = 0; j < count; j += lanes) {
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane)
      add(copies[slots[j + lane] + lane], {distances[j + lane], squares[j + lane], 1});
  }
}

/// Lanes beyond the last place repeat it.
void krige_places_in_lanes(const LocalKrigingTask& task, const LocalSystem<Pack>& system, Index first) {
  const SiteTree& tree = task.tree;
  Pack *const x = system.border(x_row), *const y = system.border(y_row), *const values = system.border(value_row);
  for (int lane = 0; lane < lanes; ++lane) {
    const Index place = lesser(first + lane, task.count - 1);
    const int* const sites = task.found + place * task.neighbours;
    for (int i = 0; i < task.neighbours; ++i) {
      x[i].set_lane(lane, tree.x[sites[i]] - task.x[place]);
      y[i].set_lane(lane, tree.y[sites[i]] - task.y[place]);
      values[i].set_lane(lane, tree.values[sites[i]]);
    }
  }
  const LocalEstimate<Pack> result = krige_locally<4>(Serial(), task, system);
  for (int lane = 0; lane < lesser(Index{lanes}, task.count - first); ++lane) {
    task.estimates[first + lane] = result.estimate.lane(lane);
    task.variances[first + lane] = result.variance.lane(lane);
    task.statuses[first + lane] = to_status(result.outcome.code.lane(lane));
  }
}

}  // namespace

void schedule(const Workers& workers, const PairSumsTask& task) {
  constexpr Index least_shared_tiles = 8;
  workers.for_ranges(task.count, task.count < least_shared_tiles ? least_shared_tiles : 1,
                     [&](Index first, Index last) {
                       const PairSumsTask own = task;  // A copy, which no store to the sums can change
                       const Scratch<LagSums> copies(Index{slot_count(own)} * lanes);
                       for (Index item = first; item < last; ++item) {
                         sum_pairs_of_tile<lanes>(Serial(), own, item, copies.data(),
                                                  [&](int site, int start, int count) FW_INLINE_LAMBDA {
                                                    add_pairs_in_lanes(own, site, start, count, copies.data());
                                                  });
                       }
                     });
}

void schedule(const Workers& workers, const NeighbourTask& task) {
  workers.for_ranges(task.count, 128, [&](Index first, Index last) {
    for (Index place = first; place < last; ++place) find_neighbours(task, place);
  });
}

void schedule(const Workers& workers, const LocalKrigingTask& task) {
  workers.for_ranges(divide_up<Index>(task.count, lanes), 16, [&](Index first, Index last) {
    const Owned<LocalSystem<Pack>> system(task.neighbours);
    for (Index pack = first; pack < last; ++pack) krige_places_in_lanes(task, system, pack * lanes);
  });
}

void schedule(const Workers& /*workers*/, const ColumnSquaresTask& task) {
  const ConstMatrices matrix = task.matrix;
  for (Index j = 0; j < matrix.columns; j += lanes) store(0.0, task.sums + j);
  for (Index i = 0; i < matrix.rows; ++i) {
    const double* const row = &matrix(i, 0);
    for (Index j = 0; j < matrix.columns; j += lanes) store(load(task.sums + j) + square(load(row + j)), task.sums + j);
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
