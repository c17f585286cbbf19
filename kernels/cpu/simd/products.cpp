// Products of a tall table with a few vectors, or with a tile. A BLAS would first copy the table into panels, which
// here costs as much as the product.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int tile_rows = native::registers == 32 ? 8 : 4;
constexpr Index block_rows = 256;

/// c (rows, columns) += sign · a (rows, depth) · b (depth, columns). Rows of b and c are contiguous.
struct Product {
  const double* a;
  Index a_stride;
  const double* b;
  Index b_stride;
  double* c;
  Index c_stride;
  Index rows, columns, depth;
  double sign = 1;
};

/// Which operand comes from memory rather than from the cache. But for the first, a is transposed.
enum class Streamed { rows_of_a, transposed_a, rows_of_b };

/// The first `count` of the numbers, and then zeros.
FW_INLINE Pack load_up_to(const double* source, Index count) {
  if (count >= lanes) return load(source);
  Pack pack = 0.0;
  for (int lane = 0; lane < count; ++lane) pack.set_lane(lane, source[lane]);
  return pack;
}

/// A tile that is not Whole runs past the last column. The product is a copy, which no store to c can change.
template <Streamed Source, int Rows, int Parts, bool Whole>
FW_INLINE void multiply_tile(const Product product, Index row, Index column) {
  const Index width = Whole ? Parts * lanes : product.columns - column;
  const Index row_stride = Source == Streamed::rows_of_a ? product.a_stride : 1;
  const Index depth_stride = Source == Streamed::rows_of_a ? 1 : product.a_stride;
  const double* a = product.a + row * row_stride;
  const double* b = product.b + column;
  double* const c = product.c + row * product.c_stride + column;
  if constexpr (Parts > 1) {
    FW_UNROLL
    for (int k = 0; k < Rows * Parts; ++k) __builtin_prefetch(c + k / Parts * product.c_stride + k % Parts * lanes, 1);
  }
  // A tile's rows of a table come from memory much faster as one stream, a tile ahead, than side by side.
  const double* ahead = a + (Source == Streamed::rows_of_a ? Rows * row_stride : product.depth * depth_stride);
  Pack tile[Rows][Parts] = {};
  for (const double* const end = a + product.depth * depth_stride; a != end; a += depth_stride, b += product.b_stride) {
    __builtin_prefetch(ahead, 0, 2);
    ahead += Source == Streamed::rows_of_a ? Rows : depth_stride;
    Pack right[Parts];
    FW_UNROLL
    for (int part = 0; part < Parts; ++part) {
      right[part] = load_up_to(b + Index{part} * lanes, width - Index{part} * lanes);
      // With many rows of b in flight, the hardware's own prefetching loses track.
      if (Source == Streamed::rows_of_b && part * lanes % 8 == 0)
        __builtin_prefetch(b + Index{4 * Parts + part} * lanes);
    }
    add_outer_product(tile, Strided<const double>{a, static_cast<int>(row_stride)}, right);
  }
  FW_UNROLL
  for (int k = 0; k < Rows * Parts; ++k) {
    const Index offset = Index{k % Parts} * lanes;
    double* const part = c + k / Parts * product.c_stride + offset;
    const Pack total = load_up_to(part, width - offset) + product.sign * tile[k / Parts][k % Parts];
    if constexpr (Whole) {
      store(total, part);
    } else {
      for (int lane = 0; lane < lesser(width - offset, Index{lanes}); ++lane) part[lane] = total.lane(lane);
    }
  }
}

template <Streamed Source, int Parts, bool Whole, int Rows = tile_rows>
[[gnu::noinline]] void multiply_columns(const Product& product, Index column, Index row = 0) {
  for (; row + Rows <= product.rows; row += Rows) multiply_tile<Source, Rows, Parts, Whole>(product, row, column);
  if constexpr (Rows > 1) {
    if (row < product.rows) multiply_columns<Source, Parts, Whole, Rows / 2>(product, column, row);
  }
}

template <Streamed Source, int Parts = 3>
void multiply(const Product& product, Index column = 0) {
  constexpr Index width = Index{Parts} * lanes;
  for (; column + width <= product.columns; column += width) multiply_columns<Source, Parts, true>(product, column);
  if constexpr (Parts > 1) {
    multiply<Source, Parts - 1>(product, column);
  } else if (column < product.columns) {
    multiply_columns<Source, 1, false>(product, column);
  }
}

void clear(double* values, Index count) {
  if (count > 0) __builtin_memset(values, 0, count * sizeof(double));
}

/// Fewer multiplications than this do not repay waking another thread.
constexpr Index least_shared_work = Index{1} << 18;

/// Shares out tiles of c. b is not transposed.
template <Streamed Source>
void multiply_by_tiles(const Workers& workers, const Matrices& c, const ConstMatrices& a, const ConstMatrices& b,
                       double sign) {
  constexpr Index strip = 96, panel = 384, run = 192;
  const Index strips = divide_up(c.rows, strip);
  const Index grain = divide_up(least_shared_work, strip * lesser(panel, c.columns) * a.columns);
  workers.for_ranges(strips * divide_up(c.columns, panel), grain, [&](Index first, Index last) {
    for (Index tile = first; tile < last; ++tile) {
      const Index row = tile % strips * strip, column = tile / strips * panel;
      for (Index k = 0; k < a.columns; k += run) {
        multiply<Source>({&a(row, k), a.stride, &b(k, column), b.stride, &c(row, column), c.stride,
                          lesser(strip, c.rows - row), lesser(panel, c.columns - column), lesser(run, a.columns - k),
                          sign});
      }
    }
  });
}

/// For a transposed a, whose long side is the depth. Shares that out in fixed blocks, and adds them up in order.
void multiply_by_depth(const Workers& workers, const Matrices& c, const ConstMatrices& a, const ConstMatrices& b,
                       double sign) {
  constexpr Index strip = 32;
  const Index count = c.rows * c.columns, blocks = divide_up(a.columns, block_rows);
  const Scratch<double> partial(blocks * count);
  workers.for_ranges(blocks, divide_up(least_shared_work, block_rows * count), [&](Index first, Index last) {
    clear(partial.data() + first * count, (last - first) * count);
    for (Index k = first * block_rows; k < lesser(last * block_rows, a.columns); k += strip) {
      const Product product{&a(0, k),
                            a.stride,
                            &b(k, 0),
                            b.stride,
                            partial.data() + k / block_rows * count,
                            c.columns,
                            c.rows,
                            c.columns,
                            lesser(strip, a.columns - k)};
      c.columns > c.rows ? multiply<Streamed::rows_of_b>(product) : multiply<Streamed::transposed_a>(product);
    }
  });
  for (Index row = 0; row < c.rows; ++row) {
    double* const totals = &c(row, 0);
    for (Index block = 0; block < blocks; ++block) {
      const double* const sums = partial.data() + block * count + row * c.columns;
      for (Index j = 0; j < c.columns; ++j) totals[j] += sign * sums[j];
    }
  }
}

/// Copies a transposed matrix into plain rows.
void straighten(const ConstMatrices& source, double* rows) {
  Index j = 0;
  for (; j + lanes <= source.columns; j += lanes) {
    const double* columns[lanes];
    for (int lane = 0; lane < lanes; ++lane) columns[lane] = &source(0, j + lane);
    rows_to_lanes(columns, static_cast<int>(source.rows),
                  [&](int i, Pack pack) FW_INLINE_LAMBDA { store(pack, rows + i * source.columns + j); });
  }
  for (; j < source.columns; ++j) {
    for (Index i = 0; i < source.rows; ++i) rows[i * source.columns + j] = source(i, j);
  }
}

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
      multiply<Streamed::rows_of_a>({task.table + row * task.columns, task.columns, matrix.data(), width, sums.data(),
                                     width, rows, width, task.columns});
      for (Index i = 0; i < rows; ++i) {
        for (Index k = 0; k < task.width; ++k) task.product[(row + i) * task.width + k] = sums[i * width + k];
      }
    }
  });
}

void schedule(const Workers& workers, const WeightedSumsTask& task) {
  schedule(workers, ProductTask{dense(task.sums, task.width, task.columns),
                                dense(task.coefficients, task.rows, task.width).transpose(),
                                dense(task.table, task.rows, task.columns), Update::add});
}

void schedule(const Workers& workers, const ProductTask& task) {
  const double sign = task.update == Update::subtract ? -1 : 1;
  for (Index item = 0; item < task.c.count; ++item) {
    const Matrices c = task.c.item(item);
    const ConstMatrices a = task.a.item(item), b = task.b.item(item);
    if (task.update == Update::assign && c.stride == c.columns) {
      clear(c.data, c.rows * c.columns);
    } else if (task.update == Update::assign) {
      for (Index row = 0; row < c.rows; ++row) clear(&c(row, 0), c.columns);
    }
    if (c.rows == 0 || c.columns == 0 || a.columns == 0) continue;
    // A copy of so large a c for each block of the depth would cost as much as the product.
    constexpr Index many_rows = 2048;
    if (a.transposed && c.rows >= many_rows) {
      multiply_by_tiles<Streamed::transposed_a>(workers, c, a, b, sign);
    } else if (a.transposed) {
      multiply_by_depth(workers, c, a, b, sign);
    } else if (b.transposed) {
      const Scratch<double> rows(b.rows * b.columns);
      straighten(b, rows.data());
      multiply_by_tiles<Streamed::rows_of_a>(workers, c, a, dense(rows.data(), b.rows, b.columns), sign);
    } else {
      multiply_by_tiles<Streamed::rows_of_a>(workers, c, a, b, sign);
    }
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
