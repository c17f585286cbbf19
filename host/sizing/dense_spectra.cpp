#include "host/sizing/dense_spectra.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/core/backend.hpp"

namespace facewright {
namespace {

Matrix table_of_zeros(Index rows, Index columns) { return {rows, columns, Array<double>(rows * columns, 0)}; }

class DenseSpectraFinder {
 public:
  DenseSpectraFinder(const Cohort& cohort, std::span<const SurfaceGrid> surfaces, const Ranges& ranges)
      : cohort_(cohort),
        surfaces_(surfaces),
        ranges_(ranges),
        count_(cohort.options.density->count),
        components_(cohort.options.components),
        statuses_(cohort.rows(), Status::ok) {
    spectra_.surfaces = table_of_zeros(cohort.rows(), 2);
    Index most_modes = 0;
    for (Index row = 0; row < cohort.rows(); ++row) {
      const Index points = std::ssize(surface(row).nodes());
      spectra_.surfaces(row, 0) = static_cast<double>(points);
      spectra_.surfaces(row, 1) = surface(row).sill();
      most_modes = std::max(most_modes, points - 3);
    }
    spectra_.eigenvalues = table_of_zeros(cohort.rows(), count_.all ? most_modes : 2 * count_.each_end);
    spectra_.reciprocals = table_of_zeros(cohort.rows(), components_);
  }

  /// The points of only these rows are held at once.
  void solve(Index first, Index last) {
    std::vector<std::vector<Point>> nodes(last - first);
    std::vector<DenseSet> sets(last - first);
    for (Index row = first; row < last; ++row) {
      if (cohort_.standings[row] != Standing::rejected) nodes[row - first] = surface(row).nodes();
      sets[row - first] = {nodes[row - first], surface(row).sill()};
    }
    // The stage's progress is counted here, over all the faces.
    const Executor quiet(cohort_.executor.backend(), {.on_progress = [&](const Progress& part) {
                           cohort_.executor.report({"bending modes", first + part.done, cohort_.rows()});
                         }});
    const std::vector<Modes> found =
        count_.all ? std::vector{whole_spectrum(quiet, sets[0], ranges_)}
                   : bending_modes(quiet, sets, ranges_, {count_.each_end, std::max(count_.each_end, components_)});
    for (Index row = first; row < last; ++row) keep(row, found[row - first]);
  }

  const std::vector<Status>& statuses() const { return statuses_; }
  DenseSpectra release() { return std::move(spectra_); }

 private:
  const SurfaceGrid& surface(Index row) const { return surfaces_[cohort_.order[row]]; }

  void keep(Index row, const Modes& modes) {
    const std::vector<double>& leading = modes.leading.values;
    const std::vector<double> global = count_.all ? std::vector(leading.rbegin(), leading.rend()) : modes.global.values;
    const Index needed = std::max(components_, count_.all ? 0 : count_.each_end);
    statuses_[row] = modes.status == Status::ok && std::ssize(global) < needed ? Status::too_few_points : modes.status;
    if (statuses_[row] != Status::ok) return;
    const std::span<double> saved = spectra_.eigenvalues.row(row);
    std::ranges::copy(leading, saved.begin());
    if (!count_.all) std::copy_n(global.begin(), count_.each_end, saved.rbegin());
    for (Index k = 0; k < components_; ++k) spectra_.reciprocals(row, k) = -1 / global[k];
  }

  const Cohort& cohort_;
  std::span<const SurfaceGrid> surfaces_;
  Ranges ranges_;
  ModeCount count_;
  int components_;
  std::vector<Status> statuses_;
  DenseSpectra spectra_;
};

}  // namespace

DenseSpectra find_dense_spectra(Cohort& cohort, std::span<const SurfaceGrid> surfaces, const Ranges& ranges) {
  const DensityOptions& density = *cohort.options.density;
  const Executor& executor = cohort.executor;
  const Index at_once = density.count.all                   ? 1
                        : executor.device() == Device::cuda ? 1024
                                                            : 32 * executor.workers().threads();
  DenseSpectraFinder finder(cohort, surfaces, ranges);
  for (Index first = 0; first < cohort.rows(); first += at_once)
    finder.solve(first, std::min(first + at_once, cohort.rows()));
  cohort.reject_failures(upload(executor, finder.statuses()), fmt::format("at {} mm", density.step));
  return finder.release();
}

}  // namespace facewright
