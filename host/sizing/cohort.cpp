#include "host/sizing/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/find_all.hpp"

namespace facewright {
namespace {

using namespace kernels;

[[noreturn]] void refuse_too_few(const Population& population, Index usable, Index outliers, int sizes,
                                 const std::vector<Rejection>& rejected) {
  std::string message =
      fmt::format("{} size{} need{} at least {} usable face{}, but {} has {}", sizes, sizes == 1 ? "" : "s",
                  sizes == 1 ? "s" : "", least_faces(sizes), sizes == 1 ? "" : "s",
                  population.files.size() == 1 ? population.files[0] : "the population", usable);
  if (outliers > 0)
    message += fmt::format("; {} too large or too unlike the rest to count (check the units)", outliers);
  if (!rejected.empty())
    message += fmt::format("; {} set aside, the first being {}", rejected.size(), describe(rejected[0]));
  throw InputError(message);
}

Array<Index> in_order_of_id(const Workers& workers, const Population& population, int sizes) {
  if (population.faces.empty()) refuse_too_few(population, 0, 0, sizes, population.rejected);
  Array<Index> order(population.faces.size());
  std::iota(order.begin(), order.end(), 0);
  const auto id = [&](Index place) -> const std::string& { return population.faces[place].id; };
  const auto is_out_of_order = [&](Index place) { return id(place) >= id(place + 1); };
  if (find_all(workers, std::ssize(order) - 1, is_out_of_order).empty()) return order;
  std::ranges::sort(order, {}, id);
  if (const auto twin = std::ranges::adjacent_find(order, {}, id); twin != order.end()) {
    throw InputError(describe(rejection(population, population.faces[*twin], "another face has the same ID")));
  }
  return order;
}

/// The most that any stage holds for one face of a chunk: its trace and oriented points, or its energy matrix.
std::size_t bytes_per_face(const Preparer& preparer) {
  return std::max(2 * sizeof(Point) * preparer.oriented_points(),
                  sizeof(double) * packed_size(preparer.sparsed_points()));
}

}  // namespace

Cohort::Cohort(const Executor& executor, const Population& population, const SizingOptions& options)
    : executor(executor),
      population(population),
      options(options),
      order(in_order_of_id(executor.workers(), population, options.clustering.clusters)),
      preparer(executor, population, order, options.preparation),
      chunks(plan_chunks(executor, rows(), bytes_per_face(preparer))),
      budget(executor),
      sparsed(executor, Index{3} * preparer.sparsed_points(), chunks, budget),
      curves(executor, Index{3} * preparer.curve_points(), chunks, budget),
      extents(executor, 2 * rows()),
      sills(executor, rows()),
      standings(rows(), Standing::training),
      rejected(population.rejected) {
  Buffer<Preparation> all_reports(executor, rows());
  Buffer<Structure> all_structures(executor, rows());
  for (const Chunk chunk : chunks) {
    executor.report({"preparing", chunk.first, rows()});
    const Sets oriented = preparer.prepare(faces_in(chunk), {.sparsed = sparsed.create(chunk),
                                                             .curves = curves.create(chunk),
                                                             .extents = extents.data() + 2 * chunk.first,
                                                             .reports = all_reports.data() + chunk.first});
    run(executor,
        StructureTask{oriented, least_face_sill, all_structures.data() + chunk.first, sills.data() + chunk.first});
    sparsed.save(chunk);
    curves.save(chunk);
  }
  reports = download(executor, all_reports);
  structures = download(executor, all_structures);

  const auto failed = [&](Index row) {
    return reports[row].status != Status::ok || structures[row].status != Status::ok;
  };
  for (const Index row : find_all(executor.workers(), rows(), failed)) {
    reject(row, reports[row].status != Status::ok ? preparer.explain(face(row), reports[row])
                                                  : std::string(describe(structures[row].status)));
  }
  recount();
}

Sets Cohort::sparsed_sets(Chunk chunk) {
  return {sparsed.open(chunk), nullptr, chunk.count, preparer.sparsed_points(), 3};
}

void Cohort::reject(Index row, std::string reason) {
  standings[row] = Standing::rejected;
  rejected.push_back(rejection(population, face(row), std::move(reason)));
}

void Cohort::reject_failures(View<const Status> statuses, std::string_view context) {
  const std::size_t before = rejected.size();
  const auto found = download(executor, statuses);
  for (Index row = 0; row < rows(); ++row) {
    if (found[row] != Status::ok && standings[row] != Standing::rejected) {
      reject(row, fmt::format("{}, {}", context, describe(found[row])));
    }
  }
  if (rejected.size() > before) recount();
}

void Cohort::recount() {
  const auto trains = [&](Index row) { return standings[row] == Standing::training; };
  const Array<Index> trained = find_all(executor.workers(), rows(), trains);
  const int sizes = options.clustering.clusters;
  if (std::ssize(trained) < least_faces(sizes)) {
    refuse_too_few(population, std::ssize(trained), std::ranges::count(standings, Standing::outlier), sizes, rejected);
  }
  training = upload(executor, trained);
  if (std::ssize(trained) == rows()) {
    weights = {executor, rows()};
  } else {
    Array<double> counted(rows());
    for (Index row = 0; row < rows(); ++row) counted[row] = trains(row) ? 1 : 0;
    weights = {executor, counted};
  }
}

}  // namespace facewright
