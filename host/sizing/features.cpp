#include "host/sizing/features.hpp"

#include <algorithm>
#include <numbers>

#include "host/cluster/klt.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {
namespace {

using namespace kernels;

struct Pick {
  FeatureSet set;
  bool sparsed, reciprocals, percentiles;
};

constexpr std::array picks = {
    Pick{FeatureSet::eigen_percentiles, false, false, true}, Pick{FeatureSet::eigen_top, false, false, false},
    Pick{FeatureSet::eigen_inverse, false, true, false}, Pick{FeatureSet::eigen_inverse_percentiles, true, true, true}};

}  // namespace

FeatureMaker::FeatureMaker(Cohort& cohort, Ranges ranges)
    : cohort_(cohort),
      ranges_(ranges),
      eigenvalues_(cohort.executor, cohort.preparer.sparsed_points() - 3, cohort.chunks, Table::Home::host) {
  bool needs_unsparsed = false;
  for (const Pick& pick : picks) {
    if (std::ranges::count(cohort.options.features, pick.set) == 0) continue;
    if (pick.set == FeatureSet::eigen_inverse && cohort.options.density) continue;
    picked_[pick.set] = {cohort.executor, cohort.rows() * cohort.options.components};
    needs_unsparsed = needs_unsparsed || !pick.sparsed;
  }
  find_sparsed_spectra();
  if (needs_unsparsed) find_unsparsed_spectra();
}

void FeatureMaker::find_sparsed_spectra() {
  Buffer<Status> statuses(cohort_.executor, cohort_.rows());
  for (const Chunk chunk : cohort_.chunks) {
    cohort_.executor.report({"eigenvalues", chunk.first, cohort_.rows()});
    const SpectraTask task{
        cohort_.sparsed_sets(chunk),  cohort_.sills.data() + chunk.first, ranges_, eigenvalues_.create(chunk), nullptr,
        statuses.data() + chunk.first};
    run(cohort_.executor, task);
    pick_from_spectra(chunk, task, true);
    eigenvalues_.save(chunk);
  }
  cohort_.reject_failures(statuses, "once sparsed");
}

// The oriented points were not kept: preparing them again costs a tenth of their spectra.
void FeatureMaker::find_unsparsed_spectra() {
  Buffer<Status> statuses(cohort_.executor, cohort_.rows());
  Buffer<double> values(cohort_.executor, cohort_.chunks[0].count * (cohort_.preparer.oriented_points() - 3));
  for (const Chunk chunk : cohort_.chunks) {
    cohort_.executor.report({"unsparsed eigenvalues", chunk.first, cohort_.rows()});
    const SpectraTask task{cohort_.preparer.prepare(cohort_.faces_in(chunk), {}),
                           cohort_.sills.data() + chunk.first,
                           ranges_,
                           values.data(),
                           nullptr,
                           statuses.data() + chunk.first};
    run(cohort_.executor, task);
    pick_from_spectra(chunk, task, false);
  }
  cohort_.reject_failures(statuses, "before sparsing");
}

void FeatureMaker::pick_from_spectra(Chunk chunk, const SpectraTask& spectra, bool sparsed) {
  const int components = cohort_.options.components;
  for (const Pick& pick : picks) {
    if (pick.sparsed != sparsed || !picked_.contains(pick.set)) continue;
    run(cohort_.executor,
        SpectrumFeaturesTask{spectra.values, spectra.sets.sizes, chunk.count, spectra.sets.capacity, pick.reciprocals,
                             pick.percentiles, components, picked_[pick.set].data() + chunk.first * components});
  }
}

void FeatureMaker::build_energy(Chunk chunk, double off_diagonal_scale, double* packed) {
  run(cohort_.executor,
      EnergyTask{cohort_.sparsed_sets(chunk), cohort_.sills.data() + chunk.first, ranges_, off_diagonal_scale, packed});
}

Matrix FeatureMaker::energy_matrices() {
  Table energy(cohort_.executor, packed_size(cohort_.preparer.sparsed_points()), cohort_.chunks, Table::Home::host);
  for (const Chunk chunk : cohort_.chunks) {
    cohort_.executor.report({"energy matrices", chunk.first, cohort_.rows()});
    build_energy(chunk, 1, energy.create(chunk));
    energy.save(chunk);
  }
  return energy.release();
}

Features FeatureMaker::scores_of(FeatureSet set, const RowSource& rows) {
  Klt transform = klt(cohort_.executor, rows, cohort_.weights, cohort_.options.components);
  return {{.set = set, .basis = std::move(transform.basis)}, cohort_.options.components, std::move(transform.scores)};
}

Features FeatureMaker::eigenvalue_scores() {
  const Executor& executor = cohort_.executor;
  const Index columns = eigenvalues_.columns();
  const auto no_offsets = upload(executor, std::vector<double>(columns));
  const auto minus_ones = upload(executor, std::vector<double>(cohort_.chunks[0].count, -1));
  const auto magnitudes = [&](Chunk chunk, double* rows) {
    run(executor,
        ScoresTask{eigenvalues_.open(chunk), chunk.count, no_offsets.data(), minus_ones.data(), columns, rows});
  };
  return scores_of(FeatureSet::eigen_klt, derived_rows(executor, columns, cohort_.chunks, cohort_.budget, magnitudes));
}

Features FeatureMaker::form_scores() {
  const Executor& executor = cohort_.executor;
  const Index columns = cohort_.sparsed.columns();
  const auto mean_form = centred(to_points(weighted_mean(executor, cohort_.sparsed.source(), cohort_.weights)));
  const Targets target(executor, mean_form);
  Features features = scores_of(
      FeatureSet::form, derived_rows(executor, columns, cohort_.chunks, cohort_.budget, [&](Chunk chunk, double* rows) {
        target.align(cohort_.sparsed.open(chunk), chunk.count, columns, rows);
      }));
  features.model.mean_form = mean_form;
  return features;
}

Features FeatureMaker::make(FeatureSet set) {
  switch (set) {
    case FeatureSet::length_width: return {{.set = set}, 2, std::move(cohort_.extents)};
    case FeatureSet::form: return form_scores();
    case FeatureSet::eigen_klt: return eigenvalue_scores();
    case FeatureSet::energy_klt:
      return scores_of(set, derived_rows(cohort_.executor, packed_size(cohort_.preparer.sparsed_points()),
                                         cohort_.chunks, cohort_.budget, [&](Chunk chunk, double* rows) {
                                           build_energy(chunk, std::numbers::sqrt2, rows);
                                         }));
    default: return {{.set = set}, cohort_.options.components, std::move(picked_.at(set))};
  }
}

}  // namespace facewright
