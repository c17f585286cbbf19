#include "host/sizing/trial.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {
namespace {

using namespace kernels;

SealArea curve_of(Cohort& cohort, Index row) {
  const View<const double> curve(cohort.curves.open({row, 1}), cohort.curves.columns());
  return to_seal_area(download(cohort.executor, curve), cohort.preparer.delineators());
}

double mean_mismatch(Cohort& cohort, const Buffer<int>& labels, const std::vector<SealArea>& forms) {
  const Targets::Fit fit = Targets(cohort.executor, seal_lines(forms)).fit(cohort.curves.source(), labels.data());
  return weighted_mean(cohort.executor, held_rows(fit.mismatches.data(), 1, {{0, cohort.rows()}}),
                       cohort.training.weights)[0];
}

Candidate judge(Cohort& cohort, const Trial& trial) {
  const FuzzyClustering& clustering = trial.clustering;
  return {.set = trial.features->model.set,
          .components = trial.features->dimensions,
          .clustering = clustering.report,
          .safety_factor =
              static_cast<double>(cohort.training.rows.size()) / static_cast<double>(clustering.centres.values.size()),
          .mismatch_to_representative = mean_mismatch(cohort, clustering.labels, trial.representatives),
          .mismatch_to_mean_form = mean_mismatch(cohort, clustering.labels, trial.mean_forms)};
}

}  // namespace

std::vector<std::vector<Point>> seal_lines(std::span<const SealArea> forms) {
  std::vector<std::vector<Point>> lines;
  lines.reserve(forms.size());
  for (const SealArea& form : forms) lines.push_back(form.seal);
  return lines;
}

void move_to_means(const Executor& executor, const RowSource& curves, const Buffer<double>& pulls,
                   std::span<SealArea> forms) {
  const Index count = std::ssize(forms), rows = curves.rows();
  const auto mean_pulls = weighted_mean(executor, held_rows(pulls.data(), count, {{0, rows}}), Weights(executor, rows));
  Matrix sums = weighted_sums(executor, curves, count,
                              [&](Chunk chunk, const double* /*rows*/) { return pulls.data() + chunk.first * count; });
  for (Index k = 0; k < count; ++k) {
    if (mean_pulls[k] == 0) continue;
    for (double& sum : sums.row(k)) sum /= mean_pulls[k] * static_cast<double>(rows);
    forms[k] = to_seal_area(sums.row(k), static_cast<int>(forms[k].delineators.size()));
  }
}

Trial try_features(Cohort& cohort, const Training& training, const Features& features, const FuzzyOptions& options) {
  const Executor& executor = cohort.executor;
  Trial trial{&features, fuzzy_c_means(executor, features.table, features.dimensions, options, training.selection,
                                       training.selected_weights)};
  for (const Index row : trial.clustering.representatives) trial.representatives.push_back(curve_of(cohort, row));

  Buffer<double> members(executor, cohort.rows() * options.clusters);
  run(executor, IndicatorTask{trial.clustering.labels.data(), training.weights.values.data(), cohort.rows(),
                              options.clusters, members.data()});
  trial.mean_forms = trial.representatives;
  move_to_means(executor, cohort.aligned, members, trial.mean_forms);
  return trial;
}

Contest compare_features(Cohort& cohort, std::span<const Features> sets, int sizes, Stopwatch& stopwatch) {
  FuzzyOptions options = cohort.options.clustering;
  options.clusters = sizes;
  const auto mismatch = cohort.options.prototype == Prototype::mean ? &Candidate::mismatch_to_mean_form
                                                                    : &Candidate::mismatch_to_representative;
  Contest contest{};
  std::string failure;
  for (const Features& features : sets) {
    try {
      Trial trial = try_features(cohort, cohort.training, features, options);
      const Candidate& candidate = contest.candidates.emplace_back(judge(cohort, trial));
      // Two sets that find the same clusters tie, whatever the rounding.
      if (contest.candidates.size() == 1 || candidate.*mismatch < contest.winning.*mismatch - 1e-9) {
        contest.winner = std::move(trial);
        contest.winning = candidate;
      }
    } catch (const OptionError& error) {
      failure = fmt::format("{}: {}", name(features.model.set), error.what());
      if (options.fuzziness) throw OptionError(failure);
      contest.notes.push_back(failure + "; these features were passed over");
    }
    stopwatch.lap(cohort.executor, fmt::format("{} clustering", name(features.model.set)));
  }
  if (contest.candidates.empty()) throw OptionError(failure);
  return contest;
}

}  // namespace facewright
