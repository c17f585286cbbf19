#include "host/kriging/global_system.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/math/random.hpp"
#include "kernels/math/value.hpp"

namespace facewright {
namespace {

Ordering affordable_ordering(const Executor& executor, std::span<const Point> points, VariogramShape shape) {
  constexpr Index columns_per_thread = 400, trifling_bytes = Index{1} << 20;
  Ordering ordering = order_standard_points(points, shape == VariogramShape::spherical, executor.device());
  const Index entries = CorrelationEnvelope::entries_needed(ordering.envelope);
  if (const Index bytes = entries * Index{sizeof(double)}; bytes > trifling_bytes) {
    require_memory(executor, std::ssize(points),
                   bytes + sizeof(double) * columns_per_thread * executor.workers().threads() * points.size());
  }
  return ordering;
}

}  // namespace

GlobalSystem::GlobalSystem(const Executor& executor, std::span<const Point> points, const StandardModel& model,
                           Drift drift)
    : executor_(executor),
      model_(model),
      points_(points),
      terms_(drift == Drift::linear ? 3 : 1),
      ordering_(affordable_ordering(executor, points, model.shape)),
      ordered_{{points, 1}, ordering_.points},
      sites_(executor, {&ordered_, 1}, order(), {1, 1}, model.shape),
      // Later solves run on any thread, and only the caller's may report.
      factor_(executor, sites_, ordering_.envelope, [this] {
        if (factoring_) executor_.report({"factoring"});
      }) {
  require_sound_factor();
  solve_dual();
  factoring_ = false;
}

// Pivots can all be fair while an eigenvalue is tiny. One step of inverse iteration shows that.
void GlobalSystem::require_sound_factor() {
  if (factor_.factor(std::array{-model_.nugget})[0] != 0) model_.refuse_as_ill_conditioned();
  if (model_.nugget > model_.least_pivot()) return;
  Array<double> noise(order() * solution_columns, 0);
  kernels::Random random(0, 1);
  for (Index i = 0; i < std::ssize(points_) * solution_columns; ++i) noise[i] = random.uniform() - 0.5;
  MatrixBatch halfway = factor_.solve_forward({executor_, noise, order(), solution_columns});
  const Array<double> before = column_squares(halfway.view());
  const Array<double> after = column_squares(factor_.solve_backward(std::move(halfway)).view());
  for (Index k = 0; k < solution_columns; ++k) {
    if (!(before[k] > model_.least_pivot() * after[k])) model_.refuse_as_ill_conditioned();
  }
}

void GlobalSystem::solve_dual() {
  Array<double> columns(order() * solution_columns, 0);
  for (Index i = 0; i < std::ssize(points_); ++i) {
    const Point& point = points_[ordering_.points[i]];
    const double row[] = {point.z, 1, point.x, point.y};
    std::copy_n(row, 1 + terms_, &columns[i * solution_columns]);
  }
  columns = factor_.solve_forward({executor_, columns, order(), solution_columns}).to_host(executor_);
  const auto overlap = [&](int a, int b) {
    double total = 0;
    for (Index i = 0; i < std::ssize(columns); i += solution_columns) total += columns[i + a] * columns[i + b];
    return total;
  };
  const auto take = [&](int from, double share, int other) {
    for (Index i = 0; i < std::ssize(columns); i += solution_columns) columns[i + from] -= share * columns[i + other];
  };
  // Gram-Schmidt on the drift's terms, and then on the values.
  for (int a = 0; a < terms_; ++a) {
    mixture_[a][a] = 1;
    for (int b = 0; b < a; ++b) {
      const double share = overlap(1 + a, 1 + b);
      take(1 + a, share, 1 + b);
      for (int k = 0; k <= b; ++k) mixture_[a][k] -= share * mixture_[b][k];
    }
    const double scale = 1 / std::sqrt(overlap(1 + a, 1 + a));
    for (Index i = 0; i < std::ssize(columns); i += solution_columns) columns[i + 1 + a] *= scale;
    for (double& entry : mixture_[a]) entry *= scale;
    coefficients_[a] = overlap(0, 1 + a);
    take(0, coefficients_[a], 1 + a);
  }
  solved_drift_ = {executor_, columns, order(), solution_columns};
  solution_ = factor_.solve_backward({executor_, columns, order(), solution_columns}).to_host(executor_);
  Array<double> rows((1 + terms_) * order());
  for (Index i = 0; i < std::ssize(rows); ++i) rows[i] = solution_[i % order() * solution_columns + i / order()];
  solution_rows_ = {executor_, rows, 1 + terms_, order()};
}

std::array<double, 3> GlobalSystem::terms_at(const Point& place) const {
  std::array<double, 3> terms{};
  for (int a = 0; a < terms_; ++a) terms[a] = mixture_[a][0] + mixture_[a][1] * place.x + mixture_[a][2] * place.y;
  return terms;
}

double GlobalSystem::drift_at(const Point& place) const {
  return std::inner_product(coefficients_.begin(), coefficients_.end(), terms_at(place).begin(), 0.0);
}

MatrixBatch GlobalSystem::correlations_with(std::span<const Point> places) const {
  constexpr Index multiple = kernels::correlation_column_multiple;
  const Index columns = kernels::divide_up(std::ssize(places), multiple) * multiple;
  std::vector<double> coordinates(2 * columns);
  for (Index j = 0; j < std::ssize(places); ++j) {
    coordinates[j] = places[j].x;
    coordinates[columns + j] = places[j].y;
  }
  MatrixBatch block(executor_, 1, order(), columns);
  sites_.correlate_with(upload(executor_, coordinates), block.view());
  return block;
}

MatrixBatch GlobalSystem::unit_columns(Index first) const {
  Array<double> entries(order() * chunk(), 0);
  for (Index j = 0; j < std::min(chunk(), order() - first); ++j) entries[(first + j) * chunk() + j] = 1;
  return {executor_, entries, order(), chunk()};
}

Array<double> GlobalSystem::column_squares(const ConstMatrices& columns) const {
  Buffer<double> sums(executor_, columns.columns);
  kernels::run(executor_, kernels::ColumnSquaresTask{columns, sums.data()});
  return download(executor_, sums);
}

void GlobalSystem::for_chunks(std::string_view stage, Index count,
                              const std::function<void(Index, Index)>& work) const {
  constexpr Index entries_between_reports = Index{1} << 23;
  const Index wave =
      chunk() * executor_.workers().threads() * (1 + entries_between_reports / ordering_.envelope.entries());
  for (Index first = 0; first < count; first += wave) {
    executor_.report({stage, first, count});
    side_by_side(executor_, kernels::divide_up(std::min(wave, count - first), chunk()), [&](Index item) {
      const Index start = first + item * chunk();
      work(start, std::min(chunk(), count - start));
    });
  }
}

Predictions GlobalSystem::predict(std::span<const Point> places) const {
  Predictions found{std::vector<double>(places.size()), std::vector<double>(places.size())};
  for_chunks("kriging", std::ssize(places), [&](Index first, Index count) {
    MatrixBatch correlations = correlations_with(places.subspan(first, count));
    const Index stride = correlations.view().columns;
    const Array<double> sums = product_of(executor_, solution_rows_.view(), correlations.view()).to_host(executor_);
    const Array<double> explained = column_squares(factor_.solve_forward(std::move(correlations)).view());
    for (Index j = 0; j < count; ++j) {
      const std::array<double, 3> terms = terms_at(places[first + j]);
      double variance = 1 + model_.nugget - explained[j];
      for (int a = 0; a < terms_; ++a) variance += kernels::square(terms[a] - sums[(1 + a) * stride + j]);
      found.estimates[first + j] = sums[j] + drift_at(places[first + j]);
      found.variances[first + j] = variance;
    }
  });
  return found;
}

Predictions GlobalSystem::leave_one_out() const {
  constexpr double rounding = 1e-9;
  Predictions found{std::vector<double>(points_.size()), std::vector<double>(points_.size())};
  for_chunks("validating", std::ssize(points_), [&](Index first, Index count) {
    const Array<double> inverse =
        column_squares(factor_.solve_forward(unit_columns(first), first).view().row_range(first, order()));
    for (Index j = 0; j < count; ++j) {
      const double* const row = &solution_[(first + j) * solution_columns];
      const double energy = inverse[j] - std::inner_product(row + 1, row + 1 + terms_, row + 1, 0.0);
      const int point = ordering_.points[first + j];
      found.variances[point] = energy > rounding * inverse[j] ? 1 / energy : NAN;
      found.estimates[point] = points_[point].z - row[0] * found.variances[point];
    }
  });
  return found;
}

Matrix GlobalSystem::energy() const {
  const Index size = std::ssize(points_);
  Matrix energy(size, size);
  for_chunks("energy matrix", size, [&](Index first, Index count) {
    MatrixBatch halfway = factor_.solve_forward(unit_columns(first));
    project_out(executor_, solved_drift_.view().column_range(1, 1 + terms_), halfway.view());
    const Array<double> columns = factor_.solve_backward(std::move(halfway)).to_host(executor_);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < size; ++i)
        energy(ordering_.points[first + j], ordering_.points[i]) = columns[i * chunk() + j];
    }
  });
  return energy;
}

std::vector<double> GlobalSystem::dual_weights() const {
  std::vector<double> weights(points_.size());
  for (Index i = 0; i < std::ssize(points_); ++i) weights[ordering_.points[i]] = solution_[i * solution_columns];
  return weights;
}

Matrix GlobalSystem::correlation_sums(const Matrix& weights, std::span<const Point> places) const {
  Array<double> ordered(weights.rows * order(), 0);
  for (Index row = 0; row < weights.rows; ++row) {
    for (Index i = 0; i < weights.columns; ++i) ordered[row * order() + i] = weights(row, ordering_.points[i]);
  }
  const MatrixBatch placed(executor_, ordered, weights.rows, order());
  Matrix sums(weights.rows, std::ssize(places));
  for_chunks("surfaces", sums.columns, [&](Index first, Index count) {
    const MatrixBatch product =
        product_of(executor_, placed.view(), correlations_with(places.subspan(first, count)).view());
    const Array<double> found = product.to_host(executor_);
    for (Index row = 0; row < sums.rows; ++row)
      std::copy_n(&found[row * product.view().columns], count, &sums(row, first));
  });
  return sums;
}

}  // namespace facewright
