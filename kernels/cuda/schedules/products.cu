// Products on cuBLAS, which sees each row-major matrix as its transpose.
#include "kernels/cuda/schedules/schedules.cuh"

namespace facewright::kernels::inline FW_TARGET {
namespace {

template <class T>
Gemm::Operand<T> operand(const MatricesOf<T>& matrices) {
  return {matrices.data, static_cast<int>(matrices.stride), matrices.batch_stride, matrices.transposed};
}

}  // namespace

// cᵀ = bᵀ · aᵀ
void schedule(Gpu& gpu, const ProductTask& task) {
  if (task.c.count == 0 || task.c.rows == 0 || task.c.columns == 0 || task.a.columns == 0) return;
  gpu.driver().run(Gemm{.m = static_cast<int>(task.c.columns),
                        .n = static_cast<int>(task.c.rows),
                        .k = static_cast<int>(task.a.columns),
                        .batches = static_cast<int>(task.c.count),
                        .alpha = task.update == Update::subtract ? -1.0 : 1.0,
                        .beta = task.update == Update::assign ? 0.0 : 1.0,
                        .a = operand(task.b),
                        .b = operand(task.a),
                        .c = operand(task.c)});
}

void schedule(Gpu& gpu, const ProjectTask& task) {
  schedule(gpu, ProductTask{dense(task.product, task.rows, task.width), dense(task.table, task.rows, task.columns),
                            dense(task.matrix, task.columns, task.width)});
}

// One product this long and thin would keep few multiprocessors busy, so each block of rows gets its own.
void schedule(Gpu& gpu, const WeightedSumsTask& task) {
  constexpr Index least_block_rows = 256;
  constexpr Index most_blocks = 256;
  if (task.rows == 0) return;
  const Index count = task.width * task.columns;
  const Index room = gpu.scratch_items(most_blocks, count * sizeof(double));
  const Index block_rows = std::max(least_block_rows, divide_up(task.rows, room));
  const Index blocks = divide_up(task.rows, block_rows);
  const auto partial = gpu.scratch<double>(blocks * count);

  const auto multiply = [&](Index first_block, Index batches, Index rows) {
    const Index first = first_block * block_rows;
    schedule(gpu, ProductTask{dense(partial.get() + first_block * count, task.width, task.columns, batches),
                              dense(task.coefficients + first * task.width, rows, task.width, batches).transpose(),
                              dense(task.table + first * task.columns, rows, task.columns, batches)});
  };
  multiply(0, task.rows / block_rows, block_rows);
  multiply(task.rows / block_rows, 1, task.rows % block_rows);
  schedule(gpu, BlockSumTask{partial.get(), blocks, count, task.sums});
}

}  // namespace facewright::kernels::inline FW_TARGET
