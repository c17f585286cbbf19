// Every eigenvalue of a large energy matrix, from those of R with the drift projected out. Nothing is inverted.
#include <algorithm>

#include "facewright/modes.hpp"
#include "host/kriging/dense_sites.hpp"
#include "host/kriging/envelope.hpp"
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
