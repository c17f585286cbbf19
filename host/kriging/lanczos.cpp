#include "host/kriging/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/kriging/orthonormal.hpp"

namespace facewright {
namespace {

using kernels::dense;

/// The guesses as columns, with random ones to make up the number.
MatrixBatch first_block(const Executor& executor, std::span<const Matrix> guesses, Index order, Index width) {
  Array<double> entries(std::ssize(guesses) * order * width);
  executor.workers().for_each(std::ssize(guesses), [&](Index item) {
    const Matrix& given = guesses[item];
    const Matrices block = dense(&entries[item * order * width], order, width);
    std::fill_n(block.data, order * width, 0);
    kernels::Random random(0, 0);
    for (Index k = 0; k < width; ++k) {
      const std::span<const double> guess = k < given.rows ? given.row(k) : std::span<const double>();
      const double squares = std::inner_product(guess.begin(), guess.end(), guess.begin(), 0.0);
      const double scale = std::isnormal(squares) ? std::sqrt(static_cast<double>(given.columns) / squares) : 0;
      // Guesses might all be at right angles to a leading eigenvector, which would then never be found.
      for (Index i = 0; i < given.columns; ++i) {
        block(i, k) = (scale > 0 ? scale * guess[i] : 0) + 0.1 * (random.uniform() - 0.5);
      }
    }
  });
  return {executor, entries, order, width};
}

/// The best that each basis can do, in its own coordinates.
class RitzPairs {
 public:
  RitzPairs(const Executor& executor, const ConstMatrices& projected) : size_(projected.rows) {
    Array<double> entries(projected.count * size_ * size_);
    for (Index row = 0; row < projected.count * size_; ++row) {
      std::copy_n(&projected.item(row / size_)(row % size_, 0), size_, &entries[row * size_]);
    }
    const MatrixBatch matrices(executor, entries, size_, size_), values(executor, projected.count, 1, size_);
    kernels::run(executor, kernels::SymmetricEigenTask{matrices.view().data, static_cast<int>(size_),
                                                       values.view().data, projected.count});
    values_ = values.to_host(executor);
    vectors_ = matrices.to_host(executor);
  }

  /// Largest first.
  double value(Index item, Index k) const { return values_[place(item, k)]; }
  std::span<const double> vector(Index item, Index k) const {
    return std::span(vectors_).subspan(place(item, k) * size_, size_);
  }

  /// The leading vectors, as columns.
  MatrixBatch leading(const Executor& executor, Index width) const {
    const Index count = std::ssize(values_) / size_;
    Array<double> entries(count * size_ * width);
    for (Index row = 0; row < count * size_; ++row) {
      for (Index k = 0; k < width; ++k) entries[row * width + k] = vector(row / size_, k)[row % size_];
    }
    return {executor, entries, size_, width};
  }

 private:
  Index place(Index item, Index k) const { return (item + 1) * size_ - 1 - k; }

  Index size_;
  Array<double> values_, vectors_;
};

/// The length of a mixture of some vectors, from their products with each other; and what those may have rounded off.
double length_of_mixture(const ConstMatrices& gram, std::span<const double> weights) {
  double squares = 0, greatest = 0;
  for (Index i = 0; i < gram.rows; ++i) {
    squares += weights[i] * std::inner_product(weights.begin(), weights.end(), &gram(i, 0), 0.0);
    greatest += std::abs(weights[i]) * std::sqrt(gram(i, i));
  }
  return std::sqrt(std::abs(squares) + 1e-15 * greatest * greatest);
}

std::vector<Index> lengths_of(std::span<const Matrix> guesses) {
  std::vector<Index> lengths(guesses.size());
  std::ranges::transform(guesses, lengths.begin(), &Matrix::columns);
  return lengths;
}

class BlockLanczos {
 public:
  BlockLanczos(const Executor& executor, Index order, std::span<const Matrix> guesses, const LanczosSettings& settings)
      : executor_(executor),
        guesses_(guesses),
        settings_(settings),
        problems_(std::ssize(guesses)),
        order_(order),
        wanted_(std::min<Index>(settings.count, order)),
        block_(std::min(lanczos_block(settings.count), order)),
        capacity_(order < (settings.blocks + 1) * block_ ? order : settings.blocks * block_),
        orthonormalise_(executor, lengths_of(guesses)),
        basis_(executor, problems_, order, capacity_),
        projected_(problems_ * capacity_ * capacity_) {}

  std::vector<Eigenpairs> run(const BlockProduct& product) {
    MatrixBatch block = orthonormalise_(first_block(executor_, guesses_, order_, block_).view());
    for (Index pass = 1, next_test = 1;; ++pass) {
      append(block.view());
      const MatrixBatch image = product(std::move(block));
      record(project_out(executor_, basis(), image.view()));
      Array<double> gram = orthonormalise_.gram(image.view());

      const bool is_last = size_ == order_ || pass == settings_.max_passes;
      if (!is_last && size_ < capacity_ && pass < next_test) {
        block = next_block(image, std::move(gram));
        continue;
      }
      const RitzPairs ritz(executor_, projected().row_range(0, size_).column_range(0, size_));
      const std::vector<double> excess = excesses(ritz, gram, image.view().columns);
      const double worst = std::ranges::max(excess);
      if (is_last || worst <= 1) return results(ritz, excess);
      // On a flat spectrum the basis grows large, and solving it at every pass would cost more than the passes.
      const double passes_needed = std::log(std::min(worst, 1e16)) / std::log(settings_.greatest_gain);
      next_test = pass + 1 + std::max(size_ / block_ / 8, static_cast<Index>(passes_needed));
      block = next_block(image, std::move(gram));
      if (size_ == capacity_) restart(ritz);
    }
  }

 private:
  Matrices basis() const { return basis_.view().column_range(0, size_); }
  Matrices projected() { return dense(projected_.data(), capacity_, capacity_, problems_); }
  double floor_of(const RitzPairs& ritz, Index item) const { return settings_.noise + 1e-13 * ritz.value(item, 0); }

  void append(const Matrices& block) {
    Array<double> identity(block.columns * block.columns, 0);
    for (Index k = 0; k < block.columns; ++k) identity[k * block.columns + k] = 1;
    const MatrixBatch uploaded(executor_, identity, block.columns, block.columns);
    Matrices for_all = uploaded.view();
    for_all.count = problems_;
    for_all.batch_stride = 0;
    multiply(executor_, basis_.view().column_range(size_, size_ + block.columns), block, for_all);
    size_ += block.columns;
  }

  /// The last block's image along the basis gives the last rows and columns of the projected matrix.
  void record(const MatrixBatch& overlaps) {
    const Array<double> entries = overlaps.to_host(executor_);
    const Index width = overlaps.view().columns;
    for (Index row = 0; row < problems_ * size_; ++row) {
      const Matrices matrix = projected().item(row / size_);
      const Index i = row % size_;
      for (Index k = 0; k < width; ++k)
        matrix(i, size_ - width + k) = matrix(size_ - width + k, i) = entries[row * width + k];
    }
  }

  MatrixBatch next_block(const MatrixBatch& image, Array<double> gram) {
    if (size_ + block_ <= order_) return orthonormalise_(basis(), image.view(), std::move(gram));
    const Matrices last = image.view().column_range(0, order_ - size_);
    return orthonormalise_(basis(), last, orthonormalise_.gram(last));
  }

  /// Each problem's longest residual, over what is allowed. Only the last block's image reaches outside the basis.
  std::vector<double> excesses(const RitzPairs& ritz, const Array<double>& gram, Index width) const {
    std::vector<double> excess(problems_);
    for (Index item = 0; item < problems_ && size_ < order_; ++item) {
      const double always_allowed =
          settings_.tolerance * std::abs(ritz.value(item, wanted_ - 1)) + std::abs(floor_of(ritz, item));
      for (Index k = 0; k < wanted_; ++k) {
        const double value = ritz.value(item, k), gap = value - ritz.value(item, block_ - 1);
        const double allowed = std::max(always_allowed, std::sqrt(settings_.value_tolerance * std::abs(value) * gap));
        const double residual =
            length_of_mixture(dense(&gram[item * width * width], width, width), ritz.vector(item, k).last(width));
        if (residual > allowed) excess[item] = std::max(excess[item], residual / allowed);
      }
    }
    return excess;
  }

  /// Keeps the best third of the basis.
  void restart(const RitzPairs& ritz) {
    const Index kept = std::max<Index>(settings_.blocks / 3, 1) * block_;
    MatrixBatch turned(executor_, problems_, order_, capacity_);
    multiply(executor_, turned.view().column_range(0, kept), basis(), ritz.leading(executor_, kept).view());
    basis_ = std::move(turned);
    size_ = kept;
    std::ranges::fill(projected_, 0);
    for (Index item = 0; item < problems_; ++item) {
      for (Index k = 0; k < kept; ++k) projected().item(item)(k, k) = ritz.value(item, k);
    }
  }

  std::vector<Eigenpairs> results(const RitzPairs& ritz, const std::vector<double>& excess) const {
    Array<double> columns;
    if (settings_.with_vectors || std::ranges::max(excess) > 1) {
      columns = product_of(executor_, basis(), ritz.leading(executor_, wanted_).view()).to_host(executor_);
    }
    std::vector<Eigenpairs> found(problems_);
    executor_.workers().for_each(problems_, [&](Index item) {
      Eigenpairs& pairs = found[item];
      const Index length = columns.empty() ? 0 : guesses_[item].columns;
      pairs = {std::vector<double>(settings_.count),
               {settings_.count, length, Array<double>(settings_.count * length, 0)},
               excess[item] <= 1};
      for (Index k = 0; k < wanted_ && ritz.value(item, k) > floor_of(ritz, item); ++k) {
        pairs.values[k] = ritz.value(item, k);
        for (Index i = 0; i < length; ++i) pairs.vectors(k, i) = columns[(item * order_ + i) * wanted_ + k];
        make_largest_entry_positive(pairs.vectors.row(k));
      }
    });
    return found;
  }

  const Executor& executor_;
  std::span<const Matrix> guesses_;
  LanczosSettings settings_;
  Index problems_, order_, wanted_, block_, capacity_;
  Orthonormaliser orthonormalise_;
  MatrixBatch basis_;
  Index size_ = 0;           ///< Columns of the basis in use
  Array<double> projected_;  ///< Each matrix in the coordinates of its basis
};

}  // namespace

Index lanczos_block(int count) {
  // Eight products with a row cost about as much as fetching it from memory. Sixteen would save one pass in six.
  constexpr Index multiple = 8, spare = 3;
  return (count + spare + multiple - 1) / multiple * multiple;
}

std::vector<Eigenpairs> leading_eigenpairs(const Executor& executor, Index order, std::span<const Matrix> guesses,
                                           const LanczosSettings& settings, const BlockProduct& product) {
  return BlockLanczos(executor, order, guesses, settings).run(product);
}

void make_largest_entry_positive(std::span<double> vector) {
  if (vector.empty()) return;
  const double largest = std::abs(std::ranges::max(vector, {}, [](double entry) { return std::abs(entry); }));
  if (*std::ranges::find_if(vector, [&](double entry) { return std::abs(entry) >= (1 - 1e-6) * largest; }) >= 0) return;
  for (double& entry : vector) entry = -entry;
}

}  // namespace facewright
