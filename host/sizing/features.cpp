#include "host/sizing/features.hpp"

#include <algorithm>
#include <numbers>

#include "host/cluster/klt.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"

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

FeatureMaker::FeatureMaker(Cohort& cohort, Ranges ranges, std::span<const SurfaceGrid> surfaces)
    : cohort_(cohort),
      ranges_(ranges),
      eigenvalues_(cohort.executor, cohort.preparer.sparsed_points() - 3, cohort.chunks, Table::Home::host) {
  bool needs_unsparsed = false;
  for (const Pick& pick : picks) {
    if (!std::ranges::contains(cohort.options.features, pick.set)) continue;
    if (pick.set == FeatureSet::eigen_inverse && cohort.options.density) continue;
    picked_[pick.set] = {cohort.executor, cohort.rows() * cohort.options.components};
    needs_unsparsed = needs_unsparsed || !pick.sparsed;
  }
  find_sparsed_spectra();
  if (needs_unsparsed) find_unsparsed_spectra();
  if (!cohort.options.density) return;
  require_size("the surfaces", std::ssize(surfaces), std::ssize(cohort.population.faces));
  dense_ = find_dense_spectra(cohort, surfaces, ranges);
  picked_[FeatureSet::eigen_inverse] = upload(cohort.executor, dense_.reciprocals.values);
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

void FeatureMaker::store_spectra(Sizing& sizing) {
  sizing.eigenvalues = without_rejected(cohort_, eigenvalues_.release());
  if (cohort_.options.keep_energy) sizing.energy = without_rejected(cohort_, energy_matrices());
  sizing.dense_eigenvalues = without_rejected(cohort_, std::move(dense_.eigenvalues));
  sizing.dense_surfaces = without_rejected(cohort_, std::move(dense_.surfaces));
}

RowSource FeatureMaker::rows_to_transform(const FeatureModel& model) {
  const Executor& executor = cohort_.executor;
  const int points = cohort_.preparer.sparsed_points();
  const Index columns = transformed_columns(model.set, points);
  const auto derived = [&](std::function<void(Chunk, double*)> compute) {
    return derived_rows(executor, columns, cohort_.chunks, cohort_.budget, std::move(compute));
  };
  if (model.set == FeatureSet::energy_klt) {
    return derived([this](Chunk chunk, double* rows) { build_energy(chunk, std::numbers::sqrt2, rows); });
  }
  if (model.set == FeatureSet::form) {
    return derived(
        [this, columns, target = std::make_shared<Targets>(executor, model.mean_form)](Chunk chunk, double* rows) {
          target->align(cohort_.sparsed.open(chunk), chunk.count, columns, rows);
        });
  }
  return derived([this, columns, &executor](Chunk chunk, double* magnitudes) {
    const auto no_offsets = upload(executor, std::vector<double>(columns));
    const auto minus_ones = upload(executor, std::vector<double>(chunk.count, -1));
    run(executor,
        ScoresTask{eigenvalues_.open(chunk), chunk.count, no_offsets.data(), minus_ones.data(), columns, magnitudes});
  });
}

Buffer<double> FeatureMaker::release_plain(FeatureSet set) {
  return std::move(set == FeatureSet::length_width ? cohort_.extents : picked_.at(set));
}

Features FeatureMaker::make(FeatureSet set) {
  const Executor& executor = cohort_.executor;
  Features features{{.set = set}, feature_count(set, cohort_.options)};
  if (transformed_columns(set, cohort_.preparer.sparsed_points()) == 0) {
    features.table = release_plain(set);
    return features;
  }
  const Weights& weights = cohort_.training.weights;
  if (set == FeatureSet::form)
    features.model.mean_form = centred(to_points(weighted_mean(executor, cohort_.sparsed.source(), weights)));
  Klt transform = klt(executor, rows_to_transform(features.model), weights, features.dimensions);
  features.model.basis = std::move(transform.basis);
  features.table = std::move(transform.scores);
  return features;
}

Buffer<double> FeatureMaker::apply(const FeatureModel& model) {
  return model.basis.mean.empty() ? release_plain(model.set)
                                  : klt_scores(cohort_.executor, rows_to_transform(model), model.basis);
}

int feature_count(FeatureSet set, const SizingOptions& options) {
  return set == FeatureSet::length_width ? 2 : options.components;
}

Index transformed_columns(FeatureSet set, int sparsed_points) {
  switch (set) {
    case FeatureSet::form: return Index{3} * sparsed_points;
    case FeatureSet::eigen_klt: return sparsed_points - 3;
    case FeatureSet::energy_klt: return packed_size(sparsed_points);
    default: return 0;
  }
}

}  // namespace facewright
