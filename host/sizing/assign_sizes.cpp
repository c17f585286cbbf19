// New faces against a saved system, stage by stage.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "facewright/assignment.hpp"
#include "facewright/error.hpp"
#include "host/sizing/appraisal.hpp"
#include "host/sizing/screening.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

void require_sound(bool is_sound, std::string_view part) {
  if (!is_sound) throw InputError(fmt::format("its {} cannot be right", part));
}

bool has_shape(const Matrix& matrix, Index rows, Index columns) {
  return matrix.rows == rows && matrix.columns == columns && std::ssize(matrix.values) == rows * columns;
}

bool is_seal_line(const std::vector<Point>& line) {
  constexpr double far_off = 1000;
  return line.size() >= fit_points && line.size() <= max_seal_points && line[0] != line[1] &&
         std::ranges::all_of(line, [](Point point) { return kernels::norm(point) < far_off; });
}

/// Only the features that won are needed.
SizingOptions options_to_assign(const SizingSystem& system) {
  SizingOptions options = system.options;
  options.features = {system.model.set};
  if (!needs_surfaces(system)) options.density.reset();
  return options;
}

}  // namespace

bool needs_surfaces(const SizingSystem& system) {
  return system.options.density && system.model.set == FeatureSet::eigen_inverse;
}

void validate(const SizingSystem& system) {
  try {
    validate(system.options);
    validate(system.ranges);
    validate(SizingOptions{.clustering = {.fuzziness = system.model.fuzziness},
                           .tolerance = system.limits.tolerance,
                           .max_gap = system.limits.max_gap});
  } catch (const OptionError& error) {
    throw InputError(error.what());
  }
  require_sound(std::ssize(system.sizes) == system.options.clustering.clusters, "number of sizes");
  const std::size_t delineators = system.sizes[0].prototype.delineators.size();
  for (const Size& size : system.sizes) {
    require_sound(is_seal_line(size.prototype.seal) && size.prototype.delineators.size() == delineators &&
                      delineators <= max_delineators,
                  "prototypes");
  }
  const FeatureModel& model = system.model;
  const int points = system.options.preparation.points + static_cast<int>(delineators);
  const Index features = feature_count(model.set, system.options), columns = transformed_columns(model.set, points);
  require_sound(has_shape(model.centres, std::ssize(system.sizes), features), "centres");
  require_sound(
      std::ssize(model.basis.mean) == columns && has_shape(model.basis.axes, columns > 0 ? features : 0, columns),
      "KLT");
  require_sound(std::ssize(model.mean_form) == (model.set == FeatureSet::form ? points : 0), "mean form");
  require_sound(system.screen.mean_line.size() == fit_points && system.screen.most_mismatch > 0, "screen for outliers");
  if (system.sealing && system.sealing->seal_template)
    require_sound(is_seal_line(system.sealing->seal_template->line), "template");
}

Sizing assign_sizes(const Executor& executor, const SizingSystem& system, const Population& population,
                    const Survey& survey, std::span<const SurfaceGrid> surfaces) {
  validate(system);
  const SizingOptions options = options_to_assign(system);
  Stopwatch stopwatch;
  Sizing sizing{system};

  Cohort cohort(executor, population, survey, options, {.delineators = system.sizes[0].prototype.delineators.size()});
  stopwatch.lap(executor, "prepare");
  FeatureMaker maker(cohort, system.ranges, surfaces);
  const Buffer<double> features = maker.apply(system.model);
  stopwatch.lap(executor, "features");

  apply_screen(cohort, system.screen);
  learn_from_fit_tests(cohort, features, sizing);
  appraise(cohort, features, {}, sizing);
  maker.store_spectra(sizing);
  stopwatch.lap(executor, "fit");
  sizing.times = stopwatch.stages();
  return sizing;
}

}  // namespace facewright
