#include "host/cluster/table_features.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "facewright/error.hpp"
#include "host/cluster/klt.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/value.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Rows of weight 0 have no say.
Array<double> centred_and_scaled(std::span<const double> table, Index columns, ColumnScaling scaling,
                                 const Weights& counted, const Array<double>& weights) {
  std::vector<double> mean(columns), spread(columns), low(columns, HUGE_VAL), high(columns, -HUGE_VAL);
  const auto for_each_value = [&](const auto& body) {
    for (Index row = 0; row < std::ssize(weights); ++row) {
      for (Index j = 0; j < columns && weights[row] > 0; ++j)
        body(j, table[row * columns + j], weights[row] / counted.total);
    }
  };
  for_each_value([&](Index j, double value, double share) {
    mean[j] += share * value;
    low[j] = std::min(low[j], value);
    high[j] = std::max(high[j], value);
  });
  if (scaling == ColumnScaling::standard)
    for_each_value([&](Index j, double value, double share) { spread[j] += share * square(value - mean[j]); });
  for (Index j = 0; j < columns; ++j) {
    spread[j] = scaling == ColumnScaling::standard ? std::sqrt(spread[j]) : high[j] - low[j];
    if (scaling == ColumnScaling::none || low[j] == high[j]) spread[j] = 1;
    if (low[j] == high[j]) mean[j] = low[j];
  }
  Array<double> rows(table.size());
  for (Index first = 0; first < std::ssize(rows); first += columns) {
    for (Index j = 0; j < columns; ++j) rows[first + j] = (table[first + j] - mean[j]) / spread[j];
  }
  return rows;
}

RowSource source_of(const Executor& executor, const TableFeatures& features) {
  return held_rows(
      features.rows.data(), features.dimensions,
      plan_chunks(executor, features.rows.size() / features.dimensions, features.dimensions * sizeof(double)));
}

void multiply_rows(const Executor& executor, TableFeatures& features, const Matrix& by) {
  Buffer<double> product(executor, features.rows.size());
  const auto matrix = upload(executor, by.values);
  run(executor,
      ProjectTask{features.rows.data(), product.size() / by.rows, by.rows, matrix.data(), by.rows, product.data()});
  features.rows = std::move(product);
}

double weighted_squares(const Executor& executor, const TableFeatures& features, const Array<double>& weights) {
  const Array<double> rows = download(executor, features.rows);
  double total = 0;
  for (auto row = rows.begin(); const double weight : weights) {
    total += weight * std::inner_product(row, row + features.dimensions, row, 0.0);
    row += features.dimensions;
  }
  return total;
}

void keep_components(const Executor& executor, TableFeatures& features, int components, Array<double> weights,
                     double total) {
  const double before = weighted_squares(executor, features, weights);
  // The KLT takes weights for counts, so they are made to sum to the rows that have one.
  const auto counted = static_cast<double>(std::ranges::count_if(weights, [](double weight) { return weight > 0; }));
  for (double& weight : weights) weight *= counted / total;
  Klt found = klt(executor, source_of(executor, features), Weights(executor, weights), components);
  features.rows = std::move(found.scores);
  features.dimensions = components;
  features.scores = {std::ssize(weights), components, download(executor, features.rows)};
  features.klt = std::move(found.basis);
  if (before > 0) features.variance_kept = weighted_squares(executor, features, weights) * total / counted / before;
}

/// With covariance LLᵀ, the rows times L⁻ᵀ have the identity for theirs.
void whiten(const Executor& executor, TableFeatures& features, const Weights& weights) {
  const Index order = features.dimensions;
  const RowSource source = source_of(executor, features);
  Buffer<double> weighted(executor, source.chunks[0].count * order);
  const auto no_offsets = upload(executor, std::vector<double>(order));
  Matrix covariance = weighted_sums(executor, source, order, [&](Chunk chunk, const double* rows) {
    run(executor,
        ScoresTask{rows, chunk.count, no_offsets.data(), weights.values.data() + chunk.first, order, weighted.data()});
    return weighted.data();
  });
  for (double& value : covariance.values) value /= weights.total;
  const std::optional<Matrix> factor = lower_factor(covariance.values, order);
  if (!factor) {
    throw InputError(
        "the Mahalanobis metric needs columns that vary independently, and one of these is constant or follows "
        "from the rest; leave it out, or keep fewer components");
  }
  Matrix inverse(order, order, Array<double>(order * order, 0.0));  // Transposed
  for (Index j = 0; j < order; ++j) {
    for (Index i = j; i < order; ++i) {
      double rest = i == j ? 1 : 0;
      for (Index k = j; k < i; ++k) rest -= (*factor)(i, k) * inverse(j, k);
      inverse(j, i) = rest / (*factor)(i, i);
    }
  }
  multiply_rows(executor, features, inverse);
}

}  // namespace

std::optional<Matrix> lower_factor(std::span<const double> matrix, Index order) {
  Matrix factor(order, order, Array<double>(order * order, 0.0));
  for (Index i = 0; i < order; ++i) {
    for (Index j = 0; j <= i; ++j) {
      double rest = matrix[i * order + j];
      for (Index k = 0; k < j; ++k) rest -= factor(i, k) * factor(j, k);
      if (i == j && !(rest > 1e-12 * matrix[i * order + i])) return std::nullopt;
      factor(i, j) = i == j ? std::sqrt(rest) : rest / factor(j, j);
    }
  }
  return factor;
}

TableFeatures table_features(const Executor& executor, std::span<const double> table, int columns,
                             const ClusterOptions& options, const Array<double>& weights) {
  const Weights counted(executor, weights);
  TableFeatures features{upload(executor, centred_and_scaled(table, columns, options.scaling, counted, weights)),
                         columns};
  // With A = LLᵀ, Eq. 4.5 is the plain distance between the rows times L.
  if (const auto factor =
          options.weighting_matrix.empty() ? std::nullopt : lower_factor(options.weighting_matrix, columns))
    multiply_rows(executor, features, *factor);
  if (options.components > 0) keep_components(executor, features, options.components, weights, counted.total);
  if (options.metric == Metric::mahalanobis) whiten(executor, features, counted);
  features.total_squares = weighted_squares(executor, features, weights);
  return features;
}

}  // namespace facewright
