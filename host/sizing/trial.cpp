#include "host/sizing/trial.hpp"

#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {
namespace {

using namespace kernels;

SealArea curve_of(Cohort& cohort, Index row) {
  const View<const double> curve(cohort.curves.open({row, 1}), cohort.curves.columns());
  return to_seal_area(download(cohort.executor, curve), cohort.preparer.delineators());
}

/// A cluster in which no face has its highest membership keeps its form from `forms`.
std::vector<SealArea> mean_forms(Cohort& cohort, const Buffer<int>& labels, std::vector<SealArea> forms) {
  const Executor& executor = cohort.executor;
  const int clusters = static_cast<int>(forms.size());
  Buffer<double> members(executor, cohort.rows() * clusters);
  run(executor, IndicatorTask{labels.data(), cohort.weights.values.data(), cohort.rows(), clusters, members.data()});
  const auto shares =
      weighted_mean(executor, held_rows(members.data(), clusters, {{0, cohort.rows()}}), cohort.weights);
  Matrix sums = weighted_sums(executor, cohort.curves.source(), clusters, [&](Chunk chunk, const double* /*rows*/) {
    return members.data() + chunk.first * clusters;
  });
  for (int k = 0; k < clusters; ++k) {
    if (shares[k] == 0) continue;
    for (double& sum : sums.row(k)) sum /= shares[k] * cohort.weights.total;
    forms[k] = to_seal_area(sums.row(k), cohort.preparer.delineators());
  }
  return forms;
}

double mean_mismatch(Cohort& cohort, const Buffer<int>& labels, const std::vector<SealArea>& forms) {
  std::vector<std::vector<Point>> lines;
  lines.reserve(forms.size());
  for (const SealArea& form : forms) lines.push_back(form.seal);
  const Targets::Fit fit = Targets(cohort.executor, lines).fit(cohort.curves.source(), labels.data());
  return weighted_mean(cohort.executor, held_rows(fit.mismatches.data(), 1, {{0, cohort.rows()}}), cohort.weights)[0];
}

}  // namespace

Trial try_features(Cohort& cohort, Features features) {
  const FuzzyOptions& options = cohort.options.clustering;
  const bool all_train = cohort.training.size() == cohort.rows();
  Trial trial{std::move(features.model), fuzzy_c_means(cohort.executor, features.table, features.dimensions, options,
                                                       all_train ? View<const Index>() : cohort.training)};
  const FuzzyClustering& clustering = trial.clustering;
  trial.model.centres = clustering.centres;
  trial.model.fuzziness = clustering.report.fuzziness;

  std::vector<SealArea> representatives;
  for (const Index row : clustering.representatives) representatives.push_back(curve_of(cohort, row));
  trial.mean_forms = mean_forms(cohort, clustering.labels, representatives);
  trial.candidate = {.set = trial.model.set,
                     .components = features.dimensions,
                     .clustering = clustering.report,
                     .safety_factor = cohort.weights.total / (options.clusters * features.dimensions),
                     .mismatch_to_representative = mean_mismatch(cohort, clustering.labels, representatives),
                     .mismatch_to_mean_form = mean_mismatch(cohort, clustering.labels, trial.mean_forms)};
  return trial;
}

}  // namespace facewright
