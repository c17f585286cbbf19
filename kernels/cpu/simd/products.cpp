// Products of a tall table with a few vectors. A BLAS would first copy the table into panels, which here costs as much
// as the product.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int tile_rows = native::registers == 32 ? 8 : 4;
constexpr Index block_rows = 256;

/// c (rows, columns) += a (rows, depth) · b (depth, columns). Rows of b and c are contiguous.
struct Product {
  const double* a;
  Index a_row_stride, a_depth_stride;
  const double* b;
  Index b_stride;
  double* c;
  Index c_stride;
  Index rows, columns, depth;
};

/// The first `count` of the numbers, and then zeros.
FW_INLINE Pack load_up_to(const double* source, Index count) {
  if (count >= lanes) return load(source);
  Pack pack = 0.0;
  for (int lane = 0; lane < count; ++lane) pack.set_lane(lane, source[lane]);
  return pack;
}

/// A tile that is not Whole runs past the last column.
template <int Rows, int Parts, bool Whole>
void multiply_tile(const Product& product, Index row, Index column) {
  const Index width = Whole ? Parts * lanes : product.columns - column;
  const double* a = product.a + row * product.a_row_stride;
  const double* b = product.b + column;
  const double* const next_rows = a + Rows * product.a_row_stride;
  Pack tile[Rows][Parts] = {};
  for (Index k = 0; k < product.depth; ++k, a += product.a_depth_stride, b += product.b_stride) {
    // A tile's rows of a table come from memory much faster as one stream, a tile ahead, than side by side.
    __builtin_prefetch(next_rows + Rows * k, 0, 2);
    Pack right[Parts];
    FW_UNROLL
    for (int part = 0; part < Parts; ++part) {
      right[part] = load_up_to(b + Index{part} * lanes, width - Index{part} * lanes);
      // With many rows of b in flight, the hardware's own prefetching loses track.
      if (part * lanes % 8 == 0) __builtin_prefetch(b + Index{4 * Parts + part} * lanes);
    }
    add_outer_product(tile, Strided<const double>{a, static_cast<int>(product.a_row_stride)}, right);
  }
  FW_UNROLL
  for (int k = 0; k < Rows * Parts; ++k) {
    const Index offset = Index{k % Parts} * lanes;
    double* const c = product.c + (row + k / Parts) * product.c_stride + column + offset;
    const Pack total = load_up_to(c, width - offset) + tile[k / Parts][k % Parts];
    if constexpr (Whole) {
      store(total, c);
    } else {
      for (int lane = 0; lane < lesser(width - offset, Index{lanes}); ++lane) c[lane] = total.lane(lane);
    }
  }
}

template <int Parts, bool Whole, int Rows = tile_rows>
void multiply_columns(const Product& product, Index column, Index row = 0) {
  for (; row + Rows <= product.rows; row += Rows) multiply_tile<Rows, Parts, Whole>(product, row, column);
  if constexpr (Rows > 1) multiply_columns<Parts, Whole, Rows / 2>(product, column, row);
}

template <int Parts = 3>
void multiply(const Product& product, Index column = 0) {
  constexpr Index width = Index{Parts} * lanes;
  for (; column + width <= product.columns; column += width) multiply_columns<Parts, true>(product, column);
  if constexpr (Parts > 1) {
    multiply<Parts - 1>(product, column);
  } else if (column < product.columns) {
    multiply_columns<1, false>(product, column);
  }
}

void clear(double* values, Index count) { __builtin_memset(values, 0, count * sizeof(double)); }

}  // namespace

void schedule(const Workers& workers, const ProjectTask& task) {
  constexpr Index strip = 2 * tile_rows;
  // Padded to whole packs, the matrix needs no partial loads.
  const Index width = divide_up<Index>(task.width, lanes) * lanes;
  const Scratch<double> matrix(task.columns * width);
  for (Index i = 0; i < task.columns; ++i) {
    for (Index k = 0; k < width; ++k) matrix[i * width + k] = k < task.width ? task.matrix[i * task.width + k] : 0;
  }
  workers.for_ranges(divide_up(task.rows, strip), 4, [&](Index first, Index last) {
    const Scratch<double> sums(strip * width);
    for (Index row = first * strip; row < last * strip; row += strip) {
      const Index rows = lesser(strip, task.rows - row);
      clear(sums.data(), rows * width);
      multiply({task.table + row * task.columns, task.columns, 1, matrix.data(), width, sums.data(), width, rows, width,
                task.columns});
      for (Index i = 0; i < rows; ++i) {
        for (Index k = 0; k < task.width; ++k) task.product[(row + i) * task.width + k] = sums[i * width + k];
      }
    }
  });
}

void schedule(const Workers& workers, const WeightedSumsTask& task) {
  constexpr Index strip = 32;
  const Index blocks = divide_up(task.rows, block_rows);
  const Index count = task.width * task.columns;
  const Scratch<double> partial(blocks * count);
  workers.for_each(blocks, [&](Index block) {
    double* const sums = partial.data() + block * count;
    clear(sums, count);
    const Index last = lesser((block + 1) * block_rows, task.rows);
    for (Index row = block * block_rows; row < last; row += strip) {
      multiply({task.coefficients + row * task.width, 1, task.width, task.table + row * task.columns, task.columns,
                sums, task.columns, task.width, task.columns, lesser(strip, last - row)});
    }
  });
  schedule(workers, BlockSumTask{partial.data(), blocks, count, task.sums});
}

}  // namespace facewright::kernels::inline FW_TARGET
