// The parts of a tiled Cholesky factorisation that are not products: an entry to a thread, and a tile to a block.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/correlation.hpp"
#include "kernels/math/inverse_factor.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

struct Correlate {
  CorrelationTask task;

  __device__ void operator()(Index entry) const {
    const Index j = entry % task.block.columns, row = entry / task.block.columns;
    const Index i = row % task.block.rows, item = row / task.block.rows;
    const double* const x = task.sites + 2 * item * task.order + task.first;
    const double* const y = x + task.order;
    const double column_x = task.places != nullptr ? task.places[j] : x[j];
    const double column_y = task.places != nullptr ? task.places[task.block.columns + j] : y[j];
    task.block.item(item)(i, j) = correlation(task.shape, x[i] - column_x, y[i] - column_y);
  }
};

struct InvertFactor {
  static constexpr int max_threads = 128, resident_blocks = 3;
  InverseFactorTask task;

  __device__ void operator()(Index item, Arena& memory) const {
    invert_factor(Block(), task, item, memory.take<double>(task.tiles.rows * task.tiles.rows));
  }
};

}  // namespace

void schedule(Gpu& gpu, const CorrelationTask& task) {
  for_each_thread(gpu, task.block.count * task.block.rows * task.block.columns, Correlate{task});
}

void schedule(Gpu& gpu, const InverseFactorTask& task) {
  const int order = static_cast<int>(task.tiles.rows);
  for_each_block(gpu, task.tiles.count, threads_for(order, InvertFactor::max_threads), sizeof(double) * order * order,
                 InvertFactor{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
