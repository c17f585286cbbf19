#include "host/sizing/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "host/sizing/coverage.hpp"
#include "kernels/math/preparation.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr int prototype_points = 256;

/// The face itself, at the prototypes' density.
SealArea representative_form(const Cohort& cohort, Index row) {
  const auto face = cohort.faces_in({row, 1});
  Preparer preparer(cohort.executor, cohort.population, face, cohort.options.preparation, prototype_points);
  Buffer<double> curve(cohort.executor, Index{3} * preparer.curve_points());
  preparer.prepare(face, {.curves = curve.data()});
  return to_seal_area(download(cohort.executor, curve), preparer.delineators());
}

Size make_size(const Cohort& cohort, const SealArea& mean, Index representative) {
  const SealArea form = cohort.options.prototype == Prototype::face
                            ? representative_form(cohort, representative)
                            : SealArea{subdivided(mean.seal, prototype_points / fit_points), mean.delineators};
  std::vector<Point> points = form.seal;
  points.append_range(form.delineators);
  points = centred(points);
  Preparation extent;
  measure_extent(Serial(), points.data(), static_cast<int>(points.size()), extent);
  const auto line_end = points.begin() + prototype_points;
  return {.prototype = {{points.begin(), line_end}, {line_end, points.end()}},
          .length = extent.length,
          .width = extent.width,
          .depth = std::ranges::max(points, {}, &Point::z).z - std::ranges::min(points, {}, &Point::z).z,
          .representative = cohort.face(representative).id};
}

/// Copies of one face differ by rounding, which clustering would happily divide into sizes.
void refuse_coincident_sizes(const std::vector<std::vector<Point>>& lines) {
  constexpr double digitiser_resolution = 0.01;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    for (std::size_t other = 0; other < k; ++other) {
      double squares = 0;
      for (int i = 0; i < fit_points; ++i) squares += squared_norm(lines[k][i] - lines[other][i]);
      if (squares > fit_points * square(digitiser_resolution)) continue;
      throw OptionError(fmt::format("the faces are too alike to make {} distinct sizes: ask for fewer", lines.size()));
    }
  }
}

}  // namespace

SizingSystem make_system(Cohort& cohort, const Training& training, const Trial& trial, SizingSystem settled) {
  const FuzzyClustering& clustering = trial.clustering;
  const std::vector<SealArea> forms = cohort.options.objective == Objective::coverage
                                          ? cover_most(cohort, training, trial.mean_forms, settled.limits)
                                          : trial.mean_forms;
  std::vector<Size> by_cluster(forms.size());
  for (std::size_t k = 0; k < forms.size(); ++k)
    by_cluster[k] = make_size(cohort, forms[k], clustering.representatives[k]);
  std::vector<int> cluster_of_size(forms.size());
  std::iota(cluster_of_size.begin(), cluster_of_size.end(), 0);
  std::ranges::stable_sort(cluster_of_size, {}, [&](int cluster) { return by_cluster[cluster].length; });

  settled.options.clustering.clusters = static_cast<int>(forms.size());
  settled.model = trial.features->model;
  settled.model.fuzziness = clustering.report.fuzziness;
  settled.model.centres = clustering.centres;
  settled.sizes.clear();
  for (const int cluster : cluster_of_size) {
    std::ranges::copy(clustering.centres.row(cluster), settled.model.centres.row(std::ssize(settled.sizes)).begin());
    settled.sizes.push_back(std::move(by_cluster[cluster]));
  }
  refuse_coincident_sizes(fitted_lines(settled));
  return settled;
}

std::vector<std::vector<Point>> fitted_lines(const SizingSystem& system) {
  std::vector<std::vector<Point>> lines;
  lines.reserve(system.sizes.size());
  for (const Size& size : system.sizes) lines.push_back(resampled(size.prototype.seal, fit_points));
  return lines;
}

FitLimits limits_of(const SizingOptions& options) {
  return {options.tolerance.value_or(conventional_tolerance), options.max_gap,
          options.tolerance ? ToleranceBasis::user : ToleranceBasis::convention};
}

}  // namespace facewright
