// Ordinary and generalised Procrustes analysis.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "facewright/error.hpp"
#include "host/forms/batches.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {
namespace {

using namespace kernels;

double length_of(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

std::vector<double> centred_target(const Forms& form) {
  require_one_form("the target", form, max_landmarks);
  std::vector<double> moved(form.coordinates.begin(), form.coordinates.end());
  // The second time removes what rounding left of a distant centre, on which the kernel relies.
  for (int pass = 0; pass < 2; ++pass) {
    std::array<double, 3> sums{};
    for (std::size_t i = 0; i < moved.size(); ++i) sums[i % form.dimensions] += moved[i];
    for (std::size_t i = 0; i < moved.size(); ++i) moved[i] -= sums[i % form.dimensions] / form.landmarks;
  }
  if (!(length_of(moved) > 1e-50)) throw InputError("all the landmarks of a form lie on one point");
  return moved;
}

FormBatches alignment_batches(const Executor& executor, const Forms& forms) {
  require_forms(forms, max_landmarks);
  return {executor, forms, 10 * forms.columns(), forms.columns() + 2};
}

Superimposition superimpose(const Executor& executor, const Forms& forms, const FormBatches& batches,
                            std::span<const double> centred, bool scale) {
  Superimposition result{Array<double>(forms.coordinates.size()), Array<double>(forms.count()),
                         Array<double>(forms.count())};
  const auto target = upload(executor, centred);
  batches.for_each("aligning", [&](const FormRows& rows, Index first) {
    HostResult aligned(executor, &result.aligned[first * forms.columns()], rows.count * forms.columns());
    HostResult sizes(executor, &result.sizes[first], rows.count);
    HostResult distances(executor, &result.distances[first], rows.count);
    run(executor, AlignTask{.shapes = rows.coordinates,
                            .count = rows.count,
                            .points = rows.landmarks,
                            .fitted = rows.landmarks,
                            .targets = target.data(),
                            .mismatch = distances.data(),
                            .aligned = aligned.data(),
                            .dimensions = rows.dimensions,
                            .scale = scale,
                            .sizes = sizes.data()});
    for (const HostResult* each : {&aligned, &sizes, &distances}) each->fetch();
  });
  require_finite_results(forms, result.sizes);
  return result;
}

/// Each round lays every form on the last mean, and averages them.
ProcrustesMean find_mean(const Executor& executor, const Forms& forms, const FormBatches& batches, bool scale) {
  constexpr int max_rounds = 1000;
  constexpr double tolerance = 1e-10;
  ProcrustesMean result{centred_target(forms.form(0))};
  result.converged = forms.count() == 1;
  double last_move = 0;
  while (!result.converged && result.rounds < max_rounds) {
    const auto target = upload(executor, result.mean);
    auto totals = upload(executor, std::vector<double>(forms.columns() + 1));
    batches.for_each("mean form", [&](const FormRows& rows, Index /*first*/) {
      run(executor, AlignedSumTask{rows, target.data(), scale, totals.data()});
    });
    Array<double> mean = download(executor, totals);
    require_finite_results(forms, mean);
    const double sum_of_sizes = mean.back();
    mean.pop_back();
    const double factor = (scale ? sum_of_sizes / length_of(mean) : 1) / static_cast<double>(forms.count());
    for (double& value : mean) value *= factor;

    std::ranges::transform(result.mean, mean, result.mean.begin(), std::minus());
    // Moves shrink by a steady ratio, so what is left of them is a geometric series. That spares a round to confirm.
    const double move = length_of(result.mean) / length_of(mean);
    const bool is_steady = result.rounds > 1 && move < last_move / 2;
    result.converged = (is_steady ? move * move / (last_move - move) : move) <= tolerance;
    last_move = move;
    result.mean = centred_target(forms.like(mean));
    ++result.rounds;
  }
  return result;
}

}  // namespace

Superimposition procrustes(const Executor& executor, const Forms& forms, std::span<const double> target,
                           const ProcrustesOptions& options) {
  const FormBatches batches = alignment_batches(executor, forms);
  return superimpose(executor, forms, batches, centred_target(forms.like(target)), options.scale);
}

ProcrustesMean procrustes_mean(const Executor& executor, const Forms& forms, const ProcrustesOptions& options) {
  return find_mean(executor, forms, alignment_batches(executor, forms), options.scale);
}

GeneralisedProcrustes generalised_procrustes(const Executor& executor, const Forms& forms,
                                             const ProcrustesOptions& options) {
  const FormBatches batches = alignment_batches(executor, forms);
  ProcrustesMean mean = find_mean(executor, forms, batches, options.scale);
  Superimposition laid = superimpose(executor, forms, batches, mean.mean, options.scale);
  return {std::move(mean), std::move(laid)};
}

}  // namespace facewright
