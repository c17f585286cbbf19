// Products of a tall table with a few vectors, on cuBLAS, which sees each row-major table as its transpose.
#include "kernels/cuda/schedules/schedules.cuh"

namespace facewright::kernels::inline FW_TARGET {

void schedule(Gpu& gpu, const ProjectTask& task) {
  if (task.rows == 0) return;
  const int width = static_cast<int>(task.width), columns = static_cast<int>(task.columns);
  gpu.driver().run(Gemm{.transpose_b = false,
                        .m = width,
                        .n = static_cast<int>(task.rows),
                        .k = columns,
                        .a = task.matrix,
                        .lda = width,
                        .b = task.table,
                        .ldb = columns,
                        .c = task.product,
                        .batches = 1});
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

  const int width = static_cast<int>(task.width), columns = static_cast<int>(task.columns);
  const auto multiply = [&](Index first_block, Index batches, Index rows) {
    if (batches == 0 || rows == 0) return;
    gpu.driver().run(Gemm{.transpose_b = true,
                          .m = columns,
                          .n = width,
                          .k = static_cast<int>(rows),
                          .a = task.table + first_block * block_rows * columns,
                          .lda = columns,
                          .stride_a = block_rows * columns,
                          .b = task.coefficients + first_block * block_rows * width,
                          .ldb = width,
                          .stride_b = block_rows * width,
                          .c = partial.get() + first_block * count,
                          .batches = static_cast<int>(batches)});
  };
  multiply(0, task.rows / block_rows, block_rows);
  multiply(task.rows / block_rows, 1, task.rows % block_rows);
  schedule(gpu, BlockSumTask{partial.get(), blocks, count, task.sums});
}

}  // namespace facewright::kernels::inline FW_TARGET
