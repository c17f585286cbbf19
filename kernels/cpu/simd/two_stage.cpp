// The eigenvalues of one large symmetric matrix, in two stages (Bischof, Lang and Sun 2000). Going straight to a
// tridiagonal matrix reads the whole matrix once for each row. Going to a band reads it once for each band of rows, in
// products; and the band then fits the cache. Both stages work from the last row up.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"
#include "kernels/math/spectrum.hpp"
#include "kernels/math/tridiagonal.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr Index band = 48;

FW_INLINE double dot_rows(const double* a, const double* b, Index length) {
  Pack even = 0.0, odd = 0.0;
  Index j = 0;
  for (; j + 2 * lanes <= length; j += 2 * lanes) {
    even += load(a + j) * load(b + j);
    odd += load(a + j + lanes) * load(b + j + lanes);
  }
  double total = sum_lanes(even + odd);
  for (; j < length; ++j) total += a[j] * b[j];
  return total;
}

FW_INLINE void subtract_multiple(double* __restrict row, double factor, const double* __restrict other, Index length) {
  for (Index j = 0; j < length; ++j) row[j] -= factor * other[j];
}

/// Reflects the leading `length` entries of a row onto the last of them, and leaves the reflection in u.
FW_INLINE void clear_row(double* row, double* u, Index length) {
  for (Index j = 0; j < length; ++j) u[j] = row[j];
  for (Index j = 0; j < length; ++j) row[j] = 0;
  row[length - 1] = make_reflection(Serial(), u, static_cast<int>(length));
}

/// The first stage. Only the lower triangle is kept, and whole squares on the diagonal.
class BandReduction {
 public:
  BandReduction(const Workers& workers, const Matrices& matrix)
      : workers_(workers),
        matrix_(matrix),
        // An odd number of cache lines, so that rows do not compete for one set of the cache.
        stride_((divide_up<Index>(matrix.rows, 8) | 1) * 8),
        pair_(matrix.rows * 2 * band),
        crossed_(2 * band * stride_),
        y_(matrix.rows * band),
        small_(2 * band * band) {}

  void run() const {
    for (Index m = matrix_.rows - band; m > 1; m -= band) {
      clear_panel(m);
      reflect_leading_block(m);
    }
  }

 private:
  static constexpr Index strip = 96;

  void product(const Matrices& c, const ConstMatrices& a, const ConstMatrices& b,
               Update update = Update::assign) const {
    schedule(workers_, ProductTask{c, a, b, update});
  }

  /// Brings the band of rows from m on within the band. Their reflections become the rows of Vᵀ.
  void clear_panel(Index m) const {
    for (Index k = 0; k < band; ++k) {
      double* const u = &crossed_[(band + k) * stride_];
      const Index row = m + band - 1 - k, length = m - k > 0 ? m - k : 0;
      for (Index j = length; j < m; ++j) u[j] = 0;
      if (length == 0) continue;
      clear_row(&matrix_(row, 0), u, length);
      for (Index i = m; i < row; ++i) subtract_multiple(&matrix_(i, 0), dot_rows(&matrix_(i, 0), u, length), u, length);
    }
  }

  /// The reflections multiply to I - YVᵀ. With X = AY and W = X - ½V(YᵀX), A becomes A - VWᵀ - WVᵀ.
  void reflect_leading_block(Index m) const {
    const Matrices pair = dense(pair_.data(), m, 2 * band), crossed{crossed_.data(), 2 * band, m, stride_, 1, 0};
    const Matrices v = pair.column_range(0, band), w = pair.column_range(band, 2 * band);
    const Matrices y = dense(y_.data(), m, band), inner = dense(small_.data(), band, band);
    const Matrices leading = matrix_.row_range(0, m).column_range(0, m);

    copy_transposed(crossed.row_range(band, 2 * band), v);
    product(inner, v.transpose(), v);
    product(y, v, accumulate_reflections(inner));
    for_strips(m, [&](Index first, Index last) {
      product(w.row_range(first, last), leading.row_range(first, last).column_range(0, last), y.row_range(0, last));
      product(w.row_range(first, last), leading.row_range(last, m).column_range(first, last).transpose(),
              y.row_range(last, m), Update::add);
    });
    product(inner, y.transpose(), w);
    for (Index j = 0; j < band * band; ++j) inner.data[j] *= 0.5;
    product(w, v, inner, Update::subtract);
    copy_transposed(w, crossed.row_range(0, band));
    for_strips(m, [&](Index first, Index last) {
      product(leading.row_range(first, last).column_range(0, last), pair.row_range(first, last),
              crossed.column_range(0, last), Update::subtract);
    });
  }

  /// From VᵀV, the upper triangle T for which Y = VT.
  Matrices accumulate_reflections(const Matrices& overlaps) const {
    const Matrices t = dense(small_.data() + band * band, band, band);
    for (Index i = 0; i < band; ++i) {
      for (Index k = 0; k < band; ++k) t(i, k) = k > i ? -dot_rows(&t(i, i), &overlaps(k, i), k - i) : k == i ? 1 : 0;
    }
    return t;
  }

  template <class Body>
  void for_strips(Index m, const Body& body) const {
    workers_.for_each(divide_up(m, strip), [&](Index index) { body(index * strip, lesser((index + 1) * strip, m)); });
  }

  void copy_transposed(const Matrices& source, const Matrices& target) const {
    const bool is_wide = source.columns > source.rows;
    const Matrices from = is_wide ? source.transpose() : source, to = is_wide ? target : target.transpose();
    for_strips(from.rows, [&](Index first, Index last) {
      for (Index j = 0; j < from.columns; ++j) {
        for (Index i = first; i < last; ++i) to(i, j) = from(i, j);
      }
    });
  }

  const Workers& workers_;
  Matrices matrix_;
  Index stride_;
  Scratch<double> pair_;     ///< [V W]
  Scratch<double> crossed_;  ///< [W V]ᵀ
  Scratch<double> y_, small_;
};

/// The second stage. Clearing a row makes a bulge outside the band, which is chased to the top (Lang 1993).
class BulgeChase {
 public:
  explicit BulgeChase(const Matrices& matrix) : order_(matrix.rows), entries_(size()) {
    for (Index i = 0; i < size(); ++i) entries_[i] = 0;
    for (Index i = 0; i < order_; ++i) {
      for (Index j = i > band ? i - band : 0; j <= i; ++j) {
        *at(i, j) = matrix(i, j);
        if (i - j < band) *at(j, i) = matrix(i, j);
      }
    }
  }

  void run(double* diagonal, double* off_diagonal) const {
    alignas(64) double reflections[2][band];
    for (Index row = order_ - 1; row > 0; --row) {
      clear_row(at(row, row - band), reflections[0], band);
      diagonal[row] = *at(row, row);
      off_diagonal[row - 1] = *at(row, row - 1);
      for (Index first = row - band, turn = 0; first + band > 0; first -= band, turn = 1 - turn) {
        reflect_diagonal_block(first, reflections[turn]);
        pass_bulge_on(first, reflections[turn], reflections[1 - turn]);
      }
    }
    diagonal[0] = *at(0, 0);
    off_diagonal[order_ - 1] = 0;
  }

 private:
  using Row = Packs<band / lanes>;
  // A row has room for the bulge on its left, and for its part of a whole diagonal block on its right. Rows of zeros
  // come before the first, so that every block is whole.
  static constexpr Index margin = 2 * band, stride = 3 * band;

  Index size() const { return (order_ + margin) * (stride + 1) + band; }
  double* at(Index i, Index j) const { return entries_.data() + (i + margin) * stride + j + margin; }

  FW_INLINE static Row read(const double* entries) {
    return by_parts<Row>([&](int k) FW_INLINE_LAMBDA { return load(entries + k * lanes).parts[0]; });
  }
  FW_INLINE static void write(const Row& row, double* entries) {
    FW_UNROLL
    for (int k = 0; k < Row::registers; ++k) store(to_pack(row.parts[k]), entries + k * lanes);
  }
  FW_INLINE static double total(const Row& row) {
    native::Doubles sums = row.parts[0];
    FW_UNROLL
    for (int k = 1; k < Row::registers; ++k) sums += row.parts[k];
    return sum_lanes(to_pack(sums));
  }
  /// uᵀ times the block.
  FW_INLINE static Row combine_rows(const double* block, const double* u) {
    Row sums = 0.0;
    for (Index i = 0; i < band; ++i) sums += read(block + i * stride) * u[i];
    return sums;
  }

  void reflect_diagonal_block(Index first, const double* u) const {
    double* const block = at(first, first);
    // The first row lay outside the diagonal blocks of the last chase, so its upper half is stale.
    for (Index j = 1; j < band; ++j) block[j] = block[j * stride];
    const Row v = read(u), image = combine_rows(block, u), w = image - v * (0.5 * total(v * image));
    alignas(64) double weights[band];
    write(w, weights);
    for (Index i = 0; i < band; ++i) {
      write(reflected<Row>(read(block + i * stride), u[i], weights[i], v, w), block + i * stride);
    }
  }

  /// Reflects the rows of the block to the left by u, and its columns by the reflection that clears its last row.
  void pass_bulge_on(Index first, const double* u, double* next) const {
    double* const block = at(first, first - band);
    double* const last_row = block + (band - 1) * stride;
    const Row image = combine_rows(block, u);
    write(read(last_row) - image * u[band - 1], last_row);
    clear_row(last_row, next, band);
    const Row v = read(next);
    for (Index i = 0; i < band - 1; ++i) {
      const Row row = read(block + i * stride) - image * u[i];
      write(row - v * total(row * v), block + i * stride);
    }
  }

  Index order_;
  Scratch<double> entries_;
};

}  // namespace

void schedule(const Workers& workers, const EigenvaluesTask& task) {
  const Scratch<double> off_diagonal(task.matrix.rows);
  BandReduction(workers, task.matrix).run();
  BulgeChase(task.matrix).run(task.values, off_diagonal.data());
  Outcome<double> outcome;
  diagonalise<false>(task.values, off_diagonal.data(), static_cast<int>(task.matrix.rows), RotationLog<double>{},
                     outcome);
  *task.converged = outcome.ok();
}

}  // namespace facewright::kernels::inline FW_TARGET
