#include <cmath>
#include <numeric>

#include "host/forms/batches.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

double root_mean_square(std::span<const double> values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

/// Lays B's mean on A's, and measures between them.
void compare_means(const Executor& executor, const Forms& own_mean_b, bool scale, FormComparison& result) {
  const Superimposition laid = procrustes(executor, own_mean_b, result.mean_a, {scale});
  result.mean_b.assign_range(laid.aligned);
  result.rms = laid.distances[0];
  result.sum_of_squares = square(result.rms) * result.landmarks;
  result.size_a = root_mean_square(result.mean_a) * std::sqrt(result.mean_a.size());
  result.size_b = laid.sizes[0];
  const std::vector<Point> a = landmarks_of(result.mean_a, result.dimensions),
                           b = landmarks_of(result.mean_b, result.dimensions);
  result.gaps.resize(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) result.gaps[i] = norm(a[i] - b[i]);

  std::vector<double> both(own_mean_b.coordinates.begin(), own_mean_b.coordinates.end());
  both.append_range(own_mean_b.coordinates);
  for (std::size_t x = both.size() / 2; x < both.size(); x += result.dimensions) both[x] = -both[x];
  const Array<double> distances = procrustes(executor, own_mean_b.like(both), result.mean_a, {.scale = true}).distances;
  result.shape_distance = distances[0] * std::sqrt(result.landmarks) / result.size_a;
  result.mirror_fits_better = result.shape_distance > 1e-6 && distances[1] < distances[0] / 2;
}

ProcrustesComparison superimpose_samples(const Executor& executor, const Forms& a, const Forms& b,
                                         std::span<const double> mean_a, std::span<const double> own_mean_b,
                                         bool scale) {
  ProcrustesComparison result;
  result.b_to_own_mean = procrustes(executor, b, own_mean_b, {scale}).distances;
  result.a = procrustes(executor, a, mean_a, {scale});
  result.b = procrustes(executor, b, mean_a, {scale});
  result.spread_a = a.count() > 1 ? root_mean_square(result.a.distances) : 0;
  result.spread_b = b.count() > 1 ? root_mean_square(result.b_to_own_mean) : 0;
  return result;
}

SplineComparison warp_between(const Forms& reference, std::span<const double> target) {
  SplineComparison result{{reference.coordinates.begin(), reference.coordinates.end()},
                          {target.begin(), target.end()},
                          lattice_over(reference)};
  std::vector<double> points = result.reference;
  points.append_range(result.grid.nodes);
  result.shifts = thin_plate_shifts(reference, target, points);
  return result;
}

}  // namespace

FormComparison compare_forms(const Executor& executor, const Forms& a, const Forms& b, const CompareOptions& options) {
  const CompareMethod method = options.method;
  const bool is_paired = method != CompareMethod::procrustes && options.elements.empty();
  for (const Forms& forms : {a, b}) require_forms(forms, is_paired ? max_paired_landmarks : max_landmarks);
  if (a.landmarks != b.landmarks || a.dimensions != b.dimensions) {
    throw InputError(fmt::format("A has {} landmarks in {}D, but B has {} in {}D", a.landmarks, a.dimensions,
                                 b.landmarks, b.dimensions));
  }
  if (options.scale && method == CompareMethod::edma)
    throw OptionError("EDMA takes no scaling: its T and its shape ratios already leave size out");
  if (!options.elements.empty() && method != CompareMethod::fesa)
    throw OptionError("elements are only for the method fesa");

  FormComparison result{a.landmarks, a.dimensions, a.count(), b.count()};
  ProcrustesMean mean_a = procrustes_mean(executor, a, {options.scale});
  const ProcrustesMean own_mean_b = procrustes_mean(executor, b, {options.scale});
  result.converged = mean_a.converged && own_mean_b.converged;
  result.mean_a = std::move(mean_a.mean);
  compare_means(executor, b.like(own_mean_b.mean), options.scale, result);

  const bool as_given = a.count() == 1 && b.count() == 1 && !options.scale;
  const Forms reference = as_given ? a : a.like(result.mean_a);
  const std::span<const double> target = as_given ? b.coordinates : result.mean_b;
  if (method == CompareMethod::procrustes)
    result.procrustes = superimpose_samples(executor, a, b, result.mean_a, own_mean_b.mean, options.scale);
  if (method == CompareMethod::edma) {
    EdmaComparison& edma = result.edma.emplace(mean_form_matrix(executor, a), mean_form_matrix(executor, b));
    edma.difference = form_difference(edma.a, edma.b);
  }
  if (method == CompareMethod::tps) result.tps = warp_between(reference, target);
  if (method == CompareMethod::fesa) result.fesa = finite_element_scaling(reference, target, options.elements);
  return result;
}

std::string_view name(CompareMethod method) {
  constexpr std::array<std::string_view, 4> names = {"procrustes", "edma", "tps", "fesa"};
  return names.at(static_cast<std::size_t>(method));
}

}  // namespace facewright
