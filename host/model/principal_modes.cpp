// With the deviations D as rows, the covariance is DᵀD / (s - 1). The Gram matrix DDᵀ has the same eigenvalues, and its
// eigenvector e gives the mode Dᵀe.
#include "host/model/principal_modes.hpp"

#include <numeric>

#include "host/kriging/lanczos.hpp"
#include "kernels/math/value.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// How many of the leading eigenvalues, which are sums of squares, are wanted.
struct Quota {
  double squares;
  int most;

  Quota(const Deviations& deviations, const ModelOptions& options)
      : squares(options.variance_percent / 100 * std::ranges::fold_left(deviations.squares(), 0.0, std::plus())),
        most(static_cast<int>(std::min({Index{options.most_modes}, deviations.rows() - 1, deviations.columns()}))) {}

  /// Unset if these are too few to tell.
  std::optional<int> met_by(std::span<const double> values) const {
    double held = 0;
    for (int k = 0; k < std::ssize(values); ++k) {
      if (values[k] <= 1e-12 * values[0]) return k;  // Rounding
      if (held += values[k]; held >= squares || k + 1 == most) return k + 1;
    }
    return std::nullopt;
  }
};

void keep_leading(Eigenpairs& pairs, Index count) {
  pairs.values.resize(count);
  pairs.vectors.rows = count;
  pairs.vectors.values.resize(count * pairs.vectors.columns);
}

/// Asks for more pairs until the quota is met.
Eigenpairs search_for_quota(const Executor& executor, Matrix guesses, LanczosSettings settings, const Quota& quota,
                            const BlockProduct& product) {
  for (;; settings.count += 8 + settings.count / 2) {
    settings.count = std::min(settings.count, quota.most);
    Eigenpairs pairs = std::move(leading_eigenpairs(executor, guesses.columns, {&guesses, 1}, settings, product)[0]);
    if (const std::optional<int> count = quota.met_by(pairs.values)) {
      keep_leading(pairs, *count);
      return pairs;
    }
    guesses = std::move(pairs.vectors);
  }
}

Matrix gram_matrix(const Executor& executor, Deviations& deviations) {
  // A CPU copies the transposed operand, which should then still be in its cache.
  const Index rows = deviations.rows(), depth = executor.device() == Device::cpu ? 768 : deviations.columns();
  const MatrixBatch blocks(executor, Array<double>(rows * rows, 0), rows, rows);
  for (const Chunk own : deviations.chunks()) {
    const ConstMatrices left = deviations.read(own);
    for (const Chunk other : deviations.chunks()) {
      if (other.first > own.first) break;
      executor.report({"principal components", own.first * own.first + 2 * own.count * other.first, rows * rows});
      const ConstMatrices right = other.first == own.first ? left : deviations.read(other, 1);
      const Matrices block = blocks.view()
                                 .row_range(own.first, own.first + own.count)
                                 .column_range(other.first, other.first + other.count);
      for (Index k = 0; k < left.columns; k += depth) {
        const Index end = std::min(k + depth, left.columns);
        multiply(executor, block, left.column_range(k, end), right.column_range(k, end).transpose(), Update::add);
      }
    }
  }
  Matrix gram(rows, rows, blocks.to_host(executor));
  for (Index i = 0; i < rows; ++i) {
    for (Index j = 0; j < i; ++j) gram(j, i) = gram(i, j);
  }
  return gram;
}

Eigenpairs gram_eigenpairs(const Executor& executor, const Matrix& gram, const Quota& quota) {
  constexpr Index most_solved_whole = 500;
  const Index order = gram.rows;
  const MatrixBatch matrix(executor, gram.values, order, order);
  if (order > most_solved_whole) {
    return search_for_quota(
        executor, Matrix(0, order), {.count = 13, .blocks = 6, .greatest_gain = 30}, quota,
        [&](const MatrixBatch& block) { return product_of(executor, matrix.view(), block.view()); });
  }
  const MatrixBatch values(executor, 1, 1, order);
  run(executor, SymmetricEigenTask{matrix.view().data, static_cast<int>(order), values.view().data});
  const Array<double> ascending = values.to_host(executor), vectors = matrix.to_host(executor);
  Eigenpairs pairs{{ascending.rbegin(), ascending.rend()}, Matrix(order, order)};
  for (Index k = 0; k < order; ++k) std::copy_n(&vectors[(order - 1 - k) * order], order, &pairs.vectors(k, 0));
  keep_leading(pairs, quota.met_by(pairs.values).value_or(quota.most));
  return pairs;
}

Eigenpairs through_gram(const Executor& executor, Deviations& deviations, const ModelOptions& options) {
  const Matrix gram = gram_matrix(executor, deviations);
  Eigenpairs pairs = gram_eigenpairs(executor, gram, Quota(deviations, options));
  const Index count = pairs.vectors.rows;
  for (Index k = 0; k < count; ++k) {
    for (double& entry : pairs.vectors.row(k)) entry /= root(pairs.values[k]);
  }
  const MatrixBatch mixtures(executor, pairs.vectors.values, count, gram.rows),
      modes(executor, 1, count, deviations.columns());
  for (const Chunk chunk : deviations.chunks()) {
    multiply(executor, modes.view(), mixtures.view().column_range(chunk.first, chunk.first + chunk.count),
             deviations.read(chunk), chunk.first == 0 ? Update::assign : Update::add);
  }
  pairs.vectors = {count, deviations.columns(), modes.to_host(executor)};
  return pairs;
}

/// A few passes over the faces, from the modes of some of them. Whatever is left unsettled among the last modes, they
/// are orthonormal, their scores are uncorrelated, and their variances are those of their scores.
Eigenpairs streamed(const Executor& executor, Deviations& deviations, const ModelOptions& options, Index pilots) {
  std::vector<Index> few;
  Eigenpairs guesses = [&] {
    Deviations some = deviations.subsample(few, pilots);
    return through_gram(executor, some, options);
  }();
  const auto product = [&](const MatrixBatch& block) {
    MatrixBatch image(executor, 1, block.view().rows, block.view().columns);
    for (const Chunk chunk : deviations.chunks()) {
      executor.report({"principal components", chunk.first, deviations.rows()});
      const ConstMatrices rows = deviations.read(chunk);
      multiply(executor, image.view(), rows.transpose(), product_of(executor, rows, block.view()).view(),
               chunk.first == 0 ? Update::assign : Update::add);
    }
    return image;
  };
  // A few faces need fewer modes than many.
  const auto count = static_cast<int>(8 + guesses.vectors.rows * 3 / 2);
  return search_for_quota(executor, std::move(guesses.vectors),
                          {.count = count, .tolerance = 1e-4, .blocks = 4, .max_passes = 4}, Quota(deviations, options),
                          product);
}

}  // namespace

PrincipalModes principal_modes(const Executor& executor, Deviations& deviations, const ModelOptions& options,
                               Index gram_limit) {
  Eigenpairs pairs = deviations.rows() <= gram_limit ? through_gram(executor, deviations, options)
                                                     : streamed(executor, deviations, options, gram_limit / 5);
  for (double& value : pairs.values) value /= static_cast<double>(deviations.rows() - 1);
  return {std::move(pairs.values), std::move(pairs.vectors)};
}

MatrixBatch mode_columns(const Executor& executor, const Matrix& modes) {
  Array<double> columns(modes.values.size());
  executor.workers().for_ranges(modes.columns, 1024, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      for (Index k = 0; k < modes.rows; ++k) columns[i * modes.rows + k] = modes(k, i);
    }
  });
  return {executor, columns, modes.columns, modes.rows};
}

}  // namespace facewright::model
