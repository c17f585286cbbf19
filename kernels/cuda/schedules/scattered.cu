// Scattered sites. A warp takes a tile's pairs or a place's system, and a thread takes a search.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/local_kriging.hpp"
#include "kernels/math/pair_sums.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct SumPairs {
  static constexpr int max_threads = warp_size, resident_blocks = 8;
  PairSumsTask task;

  __device__ void operator()(Index item, Arena& memory) const {
    auto* const copies = memory.take<LagSums>(Index{slot_count(task)} * warp_size);
    const SiteTree& tree = task.tree;
    sum_pairs_of_tile<warp_size>(Warp(), task, item, copies, [&](int site, int first, int count) {
      FW_SHARE(Warp(), j, count) {
        const auto terms = pair_terms(task, tree.x[first + j] - tree.x[site], tree.y[first + j] - tree.y[site],
                                      tree.values[first + j] - tree.values[site], true);
        add(copies[static_cast<int>(terms.slot) * warp_size + Warp::rank()], {terms.distance, terms.square, 1});
      }
    });
  }
};

struct FindNeighbours {
  NeighbourTask task;
  __device__ void operator()(Index place) const { find_neighbours(task, place); }
};

struct KrigeLocally {
  static constexpr int max_threads = warp_size, resident_blocks = 8;
  LocalKrigingTask task;

  __device__ void operator()(Index place, Arena& memory) const {
    const LocalSystem<double> system(memory, task.neighbours);
    FW_SHARE(Warp(), i, task.neighbours) {
      const int site = task.found[place * task.neighbours + i];
      system.border(x_row)[i] = task.tree.x[site] - task.x[place];
      system.border(y_row)[i] = task.tree.y[site] - task.y[place];
      system.border(value_row)[i] = task.tree.values[site];
    }
    Warp::sync();
    const LocalEstimate<double> result = krige_locally<1>(Warp(), task, system);
    if (Warp::rank() != 0) return;
    task.estimates[place] = result.estimate;
    task.variances[place] = result.variance;
    task.statuses[place] = to_status(result.outcome.code);
  }
};

struct SumColumnSquares {
  ColumnSquaresTask task;

  __device__ void operator()(Index column) const {
    double total = 0;
    for (Index row = 0; row < task.matrix.rows; ++row) total += square(task.matrix(row, column));
    task.sums[column] = total;
  }
};

}  // namespace

void schedule(Gpu& gpu, const PairSumsTask& task) {
  for_each_block(gpu, task.count, warp_size, sizeof(LagSums) * slot_count(task) * warp_size, SumPairs{task});
}

void schedule(Gpu& gpu, const NeighbourTask& task) { for_each_thread(gpu, task.count, FindNeighbours{task}); }

void schedule(Gpu& gpu, const LocalKrigingTask& task) {
  for_each_block(gpu, task.count, warp_size, bytes_for<LocalSystem<double>>(task.neighbours), KrigeLocally{task});
}

void schedule(Gpu& gpu, const ColumnSquaresTask& task) {
  for_each_thread(gpu, task.matrix.columns, SumColumnSquares{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
