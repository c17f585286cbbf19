#include "host/cluster/klt.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "facewright/error.hpp"
#include "host/kriging/lanczos.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

using namespace kernels;

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns, matrix.rows);
  for (Index i = 0; i < matrix.rows; ++i) {
    for (Index j = 0; j < matrix.columns; ++j) result(j, i) = matrix(i, j);
  }
  return result;
}

/// Scores rows against some axes, without ever centring the table itself.
class Scorer {
 public:
  Scorer(const Executor& executor, const Matrix& axes, const std::vector<double>& mean, Index most_rows)
      : executor_(executor), columns_(axes.columns), width_(axes.rows), products_(executor, most_rows * width_) {
    std::vector<double> offsets(width_);
    for (Index k = 0; k < width_; ++k) {
      offsets[k] = std::inner_product(mean.begin(), mean.end(), axes.row(k).begin(), 0.0);
    }
    axes_ = upload(executor, transposed(axes).values);
    offsets_ = upload(executor, offsets);
  }

  void score(const double* rows, Index count, const double* weights, double* scores) {
    run(executor_, ProjectTask{rows, count, columns_, axes_.data(), width_, products_.data()});
    run(executor_, ScoresTask{products_.data(), count, offsets_.data(), weights, width_, scores});
  }

 private:
  const Executor& executor_;
  Index columns_, width_;
  Buffer<double> products_, axes_, offsets_;
};

/// For each row v of the block: Σ weight · ((row - mean) · v) (row - mean) / (n - 1).
Matrix covariance_times(const Executor& executor, const RowSource& source, const Weights& weights,
                        const std::vector<double>& mean, const Matrix& block) {
  Scorer scorer(executor, block, mean, source.chunks[0].count);
  Buffer<double> scores(executor, source.chunks[0].count * block.rows);
  const Weights ones(executor, source.chunks[0].count);
  // These would be zero but for rounding, which a mean that is large against the spread magnifies.
  auto score_sums = upload(executor, std::vector<double>(block.rows));
  Matrix images = weighted_sums(executor, source, block.rows, [&](Chunk chunk, const double* rows) {
    executor.report({"principal components", chunk.first, source.rows()});
    scorer.score(rows, chunk.count, weights.values.data() + chunk.first, scores.data());
    run(executor, WeightedSumsTask{scores.data(), chunk.count, block.rows, ones.values.data(), 1, score_sums.data()});
    return scores.data();
  });
  const auto excess = download(executor, score_sums);
  const double scale = 1 / std::max(weights.total - 1, 1.0);
  for (Index k = 0; k < images.rows; ++k) {
    for (Index j = 0; j < images.columns; ++j) images(k, j) = (images(k, j) - excess[k] * mean[j]) * scale;
  }
  return images;
}

/// A few centred rows already lean towards the leading axes, which saves a pass over random guesses.
Matrix first_guesses(const Executor& executor, const RowSource& source, const std::vector<double>& mean, Index count) {
  const Index rows = std::min(count, source.chunks[0].count);
  Matrix guesses(count, source.columns);
  std::ranges::fill(guesses.values, 0);
  download(executor, View<const double>(source.read(source.chunks[0]), rows * source.columns), guesses.values.data());
  for (Index k = 0; k < rows; ++k) std::ranges::transform(guesses.row(k), mean, guesses.row(k).begin(), std::minus());
  return guesses;
}

}  // namespace

Klt klt(const Executor& executor, const RowSource& source, const Weights& weights, int components) {
  Klt result;
  KltBasis& basis = result.basis;
  basis.mean = weighted_mean(executor, source, weights);
  // A spread under 1e-12 of the mean is rounding.
  const double noise = 1e-24 * std::inner_product(basis.mean.begin(), basis.mean.end(), basis.mean.begin(), 0.0);
  const Matrix guesses = first_guesses(executor, source, basis.mean, lanczos_block(components));
  const auto product = [&](const MatrixBatch& columns) {
    const Matrix block = transposed({source.columns, columns.view().columns, columns.to_host(executor)});
    const Matrix images = transposed(covariance_times(executor, source, weights, basis.mean, block));
    return MatrixBatch(executor, images.values, images.rows, images.columns);
  };
  Eigenpairs pairs = std::move(
      leading_eigenpairs(executor, source.columns, {&guesses, 1}, {.count = components, .noise = noise}, product)[0]);
  if (!pairs.converged) throw Error(std::string(describe(Status::not_converged)));
  basis.variances = std::move(pairs.values);
  basis.axes = std::move(pairs.vectors);
  result.scores = klt_scores(executor, source, basis);
  return result;
}

Buffer<double> klt_scores(const Executor& executor, const RowSource& source, const KltBasis& basis) {
  const Index components = basis.axes.rows;
  Buffer<double> scores(executor, source.rows() * components);
  Scorer scorer(executor, basis.axes, basis.mean, source.chunks[0].count);
  for (const Chunk chunk : source.chunks) {
    scorer.score(source.read(chunk), chunk.count, nullptr, scores.data() + chunk.first * components);
  }
  return scores;
}

Klt klt(const Executor& executor, View<const double> table, Index columns, int components) {
  require_between("the number of columns", columns, 1, table.size());
  require_between("the number of components", components, 1, columns);
  const Index rows = table.size() / columns;
  require_size("the table", table.size(), rows * columns);
  const RowSource source = held_rows(table.data(), columns, plan_chunks(executor, rows, columns * sizeof(double)));
  return klt(executor, source, Weights(executor, rows), components);
}

}  // namespace facewright
