// Every eigenvalue of a large energy matrix, from those of R with the drift projected out. Nothing is inverted.
#include "host/kriging/whole_spectrum.hpp"

#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "host/kriging/dense_sites.hpp"
#include "host/kriging/envelope.hpp"
#include "host/kriging/lanczos.hpp"
#include "kernels/math/spectrum.hpp"

namespace facewright {
namespace {

/// R becomes (I - QQᵀ) R (I - QQᵀ) - QQᵀ = R - QWᵀ - WQᵀ, where W = RQ - Q (QᵀRQ - I) / 2. The drift Q then has
/// eigenvalues of -1, which no others can be taken for.
void set_drift_apart(const Executor& executor, const Matrices& matrix, const ConstMatrices& drift) {
  constexpr Index terms = kernels::drift_terms;
  const MatrixBatch w = product_of(executor, matrix, drift);
  Array<double> inner = product_of(executor, drift.transpose(), w.view()).to_host(executor);
  for (Index k = 0; k < terms * terms; ++k) inner[k] = (inner[k] - (k / terms == k % terms ? 1 : 0)) / 2;
  multiply(executor, w.view(), drift, MatrixBatch(executor, inner, terms, terms).view(), Update::subtract);
  multiply(executor, matrix, drift, w.view().transpose(), Update::subtract);
  multiply(executor, matrix, w.view(), drift.transpose(), Update::subtract);
}

}  // namespace

ModeSeries correlation_modes(const Executor& executor, std::span<const Point> points, const StandardModel& model) {
  constexpr Index line = kernels::correlation_column_multiple, terms = kernels::drift_terms;
  const Index size = std::ssize(points), stride = kernels::divide_up(size, line) * line;
  const std::vector<Point> standard = model.in_frame(points);
  std::vector<int> order(size);
  std::ranges::iota(order, 0);
  const OrderedSet ordered{{standard, 1}, order};
  if (const Status status = check_sites(ordered, {1, 1}); status != Status::ok)
    throw InputError(std::string(describe(status)));
  require_memory(executor, size, 4 * sizeof(double) * size * stride);

  executor.report({"bending modes"});
  const DenseSites sites(executor, {&ordered, 1}, stride, {1, 1}, model.shape);
  const MatrixBatch padded(executor, 1, size, stride), placed_values(executor, 1, 1, size);
  sites.correlate(0, padded.view());
  set_drift_apart(executor, padded.view().column_range(0, size), sites.drift().view().row_range(0, size));
  Array<double> entries = padded.to_host(executor);
  for (Index i = 0; i < size * size; ++i) entries[i] = entries[i / size * stride + i % size];
  const MatrixBatch square(executor, std::span(entries).first(size * size), size, size);
  kernels::run(executor,
               kernels::SymmetricEigenTask{square.view().data, static_cast<int>(size), placed_values.view().data});

  const Array<double> values = placed_values.to_host(executor), vectors = square.to_host(executor);
  ModeSeries modes{{values.begin() + terms, values.end()},
                   {size - terms, size, {vectors.begin() + terms * size, vectors.end()}}};
  for (Index k = 0; k < modes.vectors.rows; ++k) make_largest_entry_positive(modes.vectors.row(k));
  return modes;
}

Modes whole_spectrum(const Executor& executor, const DenseSet& set, const Ranges& ranges) {
  validate(ranges);
  const Index size = std::ssize(set.points);
  if (size > max_spectrum_points) return {Status::too_many_points};
  const Ordering ordering = order_points(set.points, ranges, executor.device());
  const OrderedSet ordered{set, ordering.points};
  const Status status = ordering.status == Status::ok ? check_sites(ordered, ranges) : ordering.status;
  if (status != Status::ok) return {status};

  // An odd number of cache lines, so that rows do not compete for one set of the cache.
  constexpr Index line = kernels::correlation_column_multiple, working_columns = 512;
  const Index stride = (kernels::divide_up(size, line) | 1) * line;
  // cuSOLVER's workspace may be twice the matrix.
  const Index copies = executor.device() == Device::cuda ? 3 : 1;
  require_memory(executor, size, sizeof(double) * size * (copies * stride + working_columns));

  executor.report({"whole spectrum"});
  const DenseSites sites(executor, {&ordered, 1}, stride, ranges);
  const MatrixBatch padded(executor, 1, size, stride), placed_values(executor, 1, 1, size);
  sites.correlate(0, padded.view());
  const Matrices matrix = padded.view().column_range(0, size);
  set_drift_apart(executor, matrix, sites.drift().view().row_range(0, size));
  bool converged = false;
  kernels::run(executor, kernels::EigenvaluesTask{matrix, placed_values.view().data, &converged});
  if (!converged) return {Status::not_converged};

  Array<double> values = placed_values.to_host(executor);
  std::ranges::sort(values);
  if (values[kernels::drift_terms] <= kernels::least_correlation_pivot) return {Status::coincident_points};
  Modes modes;
  for (const double value : std::span(values).subspan(kernels::drift_terms)) {
    modes.leading.values.push_back(kernels::energy_eigenvalue(value, set.sill));
  }
  return modes;
}

}  // namespace facewright
