#include "facewright/kriging.hpp"

#include <limits>

#include "kernels/core/backend.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

kernels::Sets checked(const PointSets& sets, int least_dimensions) {
  require_between("the number of sets", sets.count, 0, std::numeric_limits<int>::max());
  require_between("the capacity of a set", sets.capacity, 4, max_set_size);
  require_between("the number of dimensions", sets.dimensions, least_dimensions, 3);
  require_size("the coordinates", sets.coordinates.size(), sets.count * sets.capacity * sets.dimensions);
  if (!sets.sizes.empty()) require_size("the sizes", sets.sizes.size(), sets.count);
  return {sets.coordinates.data(), sets.sizes.empty() ? nullptr : sets.sizes.data(), sets.count, sets.capacity,
          sets.dimensions};
}

void check(const EnergyModel& model, View<Status> statuses, Index count) {
  validate(model.ranges);
  require_size("the sills", model.sills.size(), count);
  require_size("the statuses", statuses.size(), count);
}

template <class T>
T* optional_output(std::string_view what, View<T> output, Index size) {
  if (output.empty()) return nullptr;
  require_size(what, output.size(), size);
  return output.data();
}

}  // namespace

void validate(const Ranges& ranges) {
  constexpr double longest = 1e6;
  require_above("the range along x", ranges.x, 0, longest);
  require_above("the range along y", ranges.y, 0, longest);
}

void analyse_structure(const Executor& executor, const PointSets& sets, View<Structure> structures,
                       const StructureDetail& detail) {
  const kernels::Sets batch = checked(sets, 3);
  require_size("the structures", structures.size(), sets.count);
  kernels::run(
      executor,
      kernels::StructureTask{
          .sets = batch,
          .least_sill = 0,
          .structures = structures.data(),
          .residuals = optional_output("the residuals", detail.residuals, sets.count * sets.capacity),
          .variograms = optional_output("the variograms", detail.variograms, sets.count * 2 * variogram_lags)});
}

void energy_matrices(const Executor& executor, const PointSets& sets, const EnergyModel& model, View<double> packed,
                     View<Status> statuses) {
  const kernels::Sets batch = checked(sets, 2);
  check(model, statuses, sets.count);
  require_size("the packed matrices", packed.size(), sets.count * packed_size(sets.capacity));
  kernels::run(executor,
               kernels::EnergyTask{batch, model.sills.data(), model.ranges, 1, packed.data(), statuses.data()});
}

void energy_spectra(const Executor& executor, const PointSets& sets, const EnergyModel& model, View<double> values,
                    View<double> vectors, View<Status> statuses) {
  const kernels::Sets batch = checked(sets, 2);
  check(model, statuses, sets.count);
  require_size("the eigenvalues", values.size(), sets.count * (sets.capacity - 3));
  kernels::run(executor,
               kernels::SpectraTask{batch, model.sills.data(), model.ranges, values.data(),
                                    optional_output("the eigenvectors", vectors, values.size() * sets.capacity),
                                    statuses.data()});
}

}  // namespace facewright
