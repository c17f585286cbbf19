// The main job, stage by stage.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "facewright/error.hpp"
#include "facewright/sizing.hpp"
#include "host/sizing/dense_spectra.hpp"
#include "host/sizing/issuing.hpp"
#include "host/sizing/notes.hpp"
#include "host/sizing/screening.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

class Stopwatch {
 public:
  Stopwatch(const Executor& executor, std::vector<StageTime>& times) : executor_(executor), times_(times) {}

  /// Records the time since the last lap.
  void lap(std::string stage) {
    executor_.synchronise();
    const auto start = std::exchange(last_, std::chrono::steady_clock::now());
    times_.push_back({std::move(stage), std::chrono::duration<double>(last_ - start).count()});
  }

 private:
  const Executor& executor_;
  std::vector<StageTime>& times_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

Ranges mean_ranges(const Cohort& cohort) {
  Ranges total;
  for (Index row = 0; row < cohort.rows(); ++row) {
    if (cohort.standings[row] != Standing::training) continue;
    total.x += cohort.structures[row].range_x;
    total.y += cohort.structures[row].range_y;
  }
  return {total.x / cohort.weights.total, total.y / cohort.weights.total};
}

/// A feature set that cannot keep the sizes apart drops out, unless it is the last hope or the user fixed the
/// fuzziness.
Trial best_trial(Cohort& cohort, FeatureMaker& maker, Stopwatch& stopwatch, Sizing& sizing) {
  const SizingOptions& options = cohort.options;
  const auto mismatch = [&](const Trial& trial) {
    return options.prototype == Prototype::mean ? trial.candidate.mismatch_to_mean_form
                                                : trial.candidate.mismatch_to_representative;
  };
  std::optional<Trial> best;
  std::string failure;
  for (const FeatureSet set : options.features) {
    Features features = maker.make(set);
    stopwatch.lap(fmt::format("{} features", name(set)));
    try {
      Trial trial = try_features(cohort, std::move(features));
      sizing.candidates.push_back(trial.candidate);
      // Two sets that find the same clusters tie, whatever the rounding.
      if (!best || mismatch(trial) < mismatch(*best) - 1e-9) best = std::move(trial);
    } catch (const OptionError& error) {
      failure = fmt::format("{}: {}", name(set), error.what());
      if (options.clustering.fuzziness) throw OptionError(failure);
      sizing.notes.push_back(failure + "; these features were passed over");
    }
    stopwatch.lap(fmt::format("{} clustering", name(set)));
  }
  if (!best) throw OptionError(failure);
  return std::move(*best);
}

SizingOptions with_dense_candidate(SizingOptions options) {
  if (options.density && std::ranges::count(options.features, FeatureSet::eigen_inverse) == 0) {
    options.features.push_back(FeatureSet::eigen_inverse);
  }
  return options;
}

}  // namespace

Sizing size_population(const Executor& executor, const Population& population, const SizingOptions& options,
                       std::span<const SurfaceGrid> surfaces) {
  validate(options);
  if (options.density) require_size("the surfaces", std::ssize(surfaces), std::ssize(population.faces));
  const SizingOptions completed = with_dense_candidate(options);
  Sizing sizing;
  Stopwatch stopwatch(executor, sizing.times);

  Cohort cohort(executor, population, completed);
  stopwatch.lap("prepare");
  screen_and_align(cohort);
  stopwatch.lap("align");
  sizing.ranges = options.ranges ? *options.ranges : mean_ranges(cohort);
  FeatureMaker maker(cohort, sizing.ranges);
  stopwatch.lap("eigenvalues");
  if (options.density) {
    DenseSpectra spectra = find_dense_spectra(cohort, surfaces, sizing.ranges);
    maker.supply(FeatureSet::eigen_inverse, spectra.reciprocals);
    sizing.dense_eigenvalues = without_rejected(cohort, std::move(spectra.eigenvalues));
    sizing.dense_surfaces = without_rejected(cohort, std::move(spectra.surfaces));
    stopwatch.lap("modes");
  }

  issue_sizes(cohort, best_trial(cohort, maker, stopwatch, sizing), sizing);
  sizing.eigenvalues = without_rejected(cohort, maker.release_eigenvalues());
  if (options.keep_energy) sizing.energy = without_rejected(cohort, maker.energy_matrices());
  sizing.rejected = std::move(cohort.rejected);
  std::ranges::stable_sort(sizing.rejected, {}, &Rejection::face);
  add_notes(cohort, sizing);
  stopwatch.lap("fit");
  return sizing;
}

}  // namespace facewright
