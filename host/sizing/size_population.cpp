// The main job, stage by stage.
#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "facewright/sizing.hpp"
#include "host/sizing/appraisal.hpp"
#include "host/sizing/held_out.hpp"
#include "host/sizing/screening.hpp"
#include "host/sizing/sweep.hpp"

namespace facewright {
namespace {

Ranges mean_ranges(const Cohort& cohort) {
  Ranges sums;
  double total = 0;
  for (const Index row : cohort.training.rows) {
    sums.x += cohort.weight(row) * cohort.structures[row].range_x;
    sums.y += cohort.weight(row) * cohort.structures[row].range_y;
    total += cohort.weight(row);
  }
  return {sums.x / total, sums.y / total};
}

SizingOptions with_dense_candidate(SizingOptions options) {
  if (options.density && !std::ranges::contains(options.features, FeatureSet::eigen_inverse)) {
    options.features.push_back(FeatureSet::eigen_inverse);
  }
  return options;
}

/// The masks that were tested must be those that come out, so the sizes cannot depend on what the tests show.
void refuse_circular_fit_tests(const SizingOptions& options, const Survey& survey) {
  if (survey.fit_tests.empty() || !(options.sweep || options.accommodate || options.objective == Objective::coverage))
    return;
  throw OptionError(
      "fit tests belong to the masks that were tested: estimate the tolerance with `assign` on that system, and then "
      "give it as --tolerance");
}

}  // namespace

Sizing size_population(const Executor& executor, const Population& population, const SizingOptions& options,
                       const Survey& survey, std::span<const SurfaceGrid> surfaces) {
  validate(options);
  refuse_circular_fit_tests(options, survey);
  const SizingOptions completed = with_dense_candidate(options);
  Stopwatch stopwatch;
  Sizing sizing{{.options = completed, .limits = limits_of(options)}};

  Cohort cohort(executor, population, survey, completed, {sizes_to_try(options).fewest});
  stopwatch.lap(executor, "prepare");
  sizing.screen = screen_and_align(cohort);
  stopwatch.lap(executor, "align");
  sizing.ranges = options.ranges ? *options.ranges : mean_ranges(cohort);
  FeatureMaker maker(cohort, sizing.ranges, surfaces);
  stopwatch.lap(executor, "eigenvalues");
  std::vector<Features> sets;
  for (const FeatureSet set : completed.features) {
    sets.push_back(maker.make(set));
    stopwatch.lap(executor, fmt::format("{} features", name(set)));
  }

  const bool sweeps = options.sweep || options.accommodate;
  Design design = sweeps ? sweep_sizes(cohort, sets, sizing, sizing.sweep, stopwatch)
                         : design_system(cohort, sets, sizing, options.clustering.clusters, stopwatch);
  static_cast<SizingSystem&>(sizing) = std::move(design.system);
  sizing.candidates = std::move(design.candidates);
  sizing.notes = std::move(design.notes);
  learn_from_fit_tests(cohort, design.features->table, sizing);
  if (!sweeps) design.held_out = hold_out(cohort, *design.features, sizing);
  stopwatch.lap(executor, "held out");

  appraise(cohort, design.features->table, design.held_out, sizing);
  maker.store_spectra(sizing);
  stopwatch.lap(executor, "fit");
  sizing.times = stopwatch.stages();
  return sizing;
}

}  // namespace facewright
