#include "facewright/inspection.hpp"

#include <algorithm>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "host/kriging/rose.hpp"
#include "host/seal/prepared_face.hpp"
#include "host/seal/preparer.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/loop.hpp"

namespace facewright {
namespace {

using namespace kernels;

std::vector<Point> as_traced(const std::vector<Point>& oriented, const Pose& pose, bool mirror) {
  std::vector<Point> line(oriented.size());
  const Loop loop{line.data(), static_cast<int>(line.size())};
  for (int i = 0; i < loop.count; ++i) {
    const Point p = pose.origin + oriented[i].x * pose.x + oriented[i].y * pose.y + oriented[i].z * pose.z;
    line[loop.wrap(pose.first + pose.direction * i)] = {mirror ? -p.x : p.x, p.y, p.z};
  }
  return line;
}

std::vector<DirectionalVariogram> directional_variograms(const Array<VariogramBin>& along_axes,
                                                         std::span<const Point> points,
                                                         std::span<const double> residuals) {
  const auto middle = along_axes.begin() + variogram_lags;
  std::vector<DirectionalVariogram> variograms = {{0, 90, {along_axes.begin(), middle}},
                                                  {90, 90, {middle, along_axes.end()}}};
  std::ranges::move(rose_variograms(points, residuals), std::back_inserter(variograms));
  for (auto& variogram : variograms) {
    while (!variogram.bins.empty() && variogram.bins.back().pairs == 0) variogram.bins.pop_back();
  }
  return variograms;
}

Status find_modes(const Executor& executor, const Buffer<double>& sparsed, Inspection& inspection) {
  const Index n = sparsed.size() / 3;
  const PointSets sets{sparsed, 1, static_cast<int>(n)};
  const auto sills = upload(executor, std::vector{inspection.measures.sill});
  Buffer<double> packed(executor, packed_size(n)), values(executor, n - 3), vectors(executor, (n - 3) * n);
  Buffer<Status> statuses(executor, 2);
  energy_matrices(executor, sets, {sills, inspection.ranges}, packed, statuses.view().slice(0, 1));
  energy_spectra(executor, sets, {sills, inspection.ranges}, values, vectors, statuses.view().slice(1, 1));

  const auto lower = download(executor, packed);
  inspection.energy = {n, n};
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) inspection.energy(i, j) = inspection.energy(j, i) = lower[packed_size(i) + j];
  }
  inspection.eigenvalues.resize(n - 3);
  download(executor, values.view(), inspection.eigenvalues.data());
  inspection.eigenvectors = {n - 3, n, download(executor, vectors)};
  return std::ranges::max(download(executor, statuses));
}

}  // namespace

Inspection inspect_face(const Executor& executor, const Population& population, const InspectionOptions& options) {
  validate(options.preparation);
  if (options.ranges) validate(*options.ranges);
  const Index place = find_face(population, options.face);
  const Face& face = population.faces[place];
  const auto refuse = [&](std::string_view reason) {
    return InputError(describe(rejection(population, face, std::string(reason))));
  };

  Preparer preparer(executor, population, {&place, 1}, options.preparation);
  Buffer<double> sparsed(executor, Index{3} * preparer.sparsed_points());
  Buffer<Preparation> reports(executor, 1);
  Buffer<Pose> poses(executor, 1);
  const Sets sets =
      preparer.prepare({&place, 1}, {.sparsed = sparsed.data(), .reports = reports.data(), .poses = poses.data()});
  const Preparation report = download(executor, reports)[0];
  if (report.status != Status::ok) throw refuse(preparer.explain(face, report));

  Buffer<Structure> structures(executor, 1);
  Buffer<double> residuals(executor, sets.capacity);
  Buffer<VariogramBin> variograms(executor, Index{2} * variogram_lags);
  run(executor, StructureTask{sets, least_face_sill, structures.data(), nullptr, residuals.data(), variograms.data()});
  const Structure structure = download(executor, structures)[0];
  if (structure.status != Status::ok) throw refuse(describe(structure.status));

  const Index count = report.points + preparer.delineators();
  const auto oriented = download(executor, View(sets.coordinates, 3 * count));
  Inspection inspection{.face = face.id,
                        .repairs = report.repairs,
                        .measures = {report.length, report.width, structure.sill, structure.range_x, structure.range_y},
                        .ranges = options.ranges.value_or(Ranges{structure.range_x, structure.range_y}),
                        .oriented = to_seal_area(oriented, preparer.delineators()),
                        .sparsed = to_seal_area(download(executor, sparsed), preparer.delineators()),
                        .residuals = std::vector<double>(count)};
  const auto delineators = population.delineators(face);
  inspection.smoothed = {as_traced(inspection.oriented.seal, download(executor, poses)[0], options.preparation.mirror),
                         {delineators.begin(), delineators.end()}};
  download(executor, residuals.view().slice(0, count), inspection.residuals.data());
  inspection.variograms =
      directional_variograms(download(executor, variograms), to_points(oriented), inspection.residuals);
  if (const Status status = find_modes(executor, sparsed, inspection); status != Status::ok)
    throw refuse(describe(status));
  return inspection;
}

}  // namespace facewright
