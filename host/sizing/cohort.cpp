#include "host/sizing/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/find_all.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

using namespace kernels;

[[noreturn]] void refuse_too_few(const Population& population, Index usable, Index outliers, Index weightless,
                                 int sizes, const std::vector<Rejection>& rejected) {
  const std::string source = population.files.size() == 1 ? population.files[0] : "the population";
  std::string message = sizes == 0 ? fmt::format("{} has no usable face", source)
                                   : fmt::format("{} size{} need{} at least {} usable face{}, but {} has {}", sizes,
                                                 sizes == 1 ? "" : "s", sizes == 1 ? "s" : "", least_faces(sizes),
                                                 sizes == 1 ? "" : "s", source, usable);
  if (outliers > 0)
    message += fmt::format("; {} too large or too unlike the rest to count (check the units)", outliers);
  if (weightless > 0) message += fmt::format("; {} with a survey weight of 0", weightless);
  if (!rejected.empty())
    message += fmt::format("; {} set aside, the first being {}", rejected.size(), describe(rejected[0]));
  throw InputError(message);
}

void require_entry_for_each_face(const Survey& survey, Index faces) {
  for (const std::size_t entries : {survey.weights.size(), survey.excluded.size(), survey.fit_tests.size()}) {
    if (entries > 0) require_size("each list of the survey", static_cast<Index>(entries), faces);
  }
  for (const Grouping& grouping : survey.groupings) {
    require_size("each grouping", std::ssize(grouping.groups), faces);
    for (const int group : grouping.groups)
      require_between("a face's group", group, 0, std::ssize(grouping.values) - 1);
  }
}

Array<Index> in_order_of_id(const Workers& workers, const Population& population, const Survey& survey, int sizes) {
  require_entry_for_each_face(survey, std::ssize(population.faces));
  Array<Index> order = find_all(workers, std::ssize(population.faces),
                                [&](Index place) { return survey.excluded.empty() || !survey.excluded[place]; });
  if (order.empty()) refuse_too_few(population, 0, 0, 0, sizes, population.rejected);
  const auto id = [&](Index place) -> const std::string& { return population.faces[place].id; };
  const auto is_out_of_order = [&](Index row) { return id(order[row]) >= id(order[row + 1]); };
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

Cohort::Cohort(const Executor& executor, const Population& population, const Survey& survey,
               const SizingOptions& options, Intake intake)
    : executor(executor),
      population(population),
      survey(survey),
      options(options),
      intake(intake),
      order(in_order_of_id(executor.workers(), population, survey, intake.sizes)),
      preparer(executor, population, order, options.preparation, fit_points, intake.delineators),
      chunks(plan_chunks(executor, rows(), bytes_per_face(preparer))),
      budget(executor),
      sparsed(executor, Index{3} * preparer.sparsed_points(), chunks, budget),
      curves(executor, Index{3} * preparer.curve_points(), chunks, budget),
      extents(executor, 2 * rows()),
      sills(executor, rows()),
      standings(rows(), Standing::usual),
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

  const auto fault = [&](Index row) -> std::string {
    if (reports[row].status != Status::ok) return preparer.explain(face(row), reports[row]);
    if (structures[row].status != Status::ok) return std::string(describe(structures[row].status));
    return std::isfinite(weight(row)) && weight(row) >= 0 ? "" : "it has no survey weight";
  };
  for (const Index row : find_all(executor.workers(), rows(), [&](Index each) { return !fault(each).empty(); }))
    reject(row, fault(row));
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

Array<Index> Cohort::kept_rows() const {
  return find_all(executor.workers(), rows(), [&](Index row) { return standings[row] != Standing::rejected; });
}

Training Cohort::training_of(const std::function<bool(Index)>& takes_part) const {
  Training chosen{find_all(executor.workers(), rows(), [&](Index row) {
    return standings[row] == Standing::usual && weight(row) > 0 && takes_part(row);
  })};
  const bool is_everyone = std::ssize(chosen.rows) == rows(), is_weighted = !survey.weights.empty();
  if (!is_everyone) chosen.selection = upload(executor, chosen.rows);
  if (is_everyone && !is_weighted) {
    chosen.weights = {executor, rows()};
    return chosen;
  }
  double total = 0;
  for (const Index row : chosen.rows) total += weight(row);
  Array<double> weights(rows(), 0);
  for (const Index row : chosen.rows) weights[row] = weight(row) * (static_cast<double>(chosen.rows.size()) / total);
  chosen.weights = {executor, weights};
  if (is_weighted)
    chosen.selected_weights = gather_rows(executor, chosen.weights.values.data(), 1, upload(executor, chosen.rows));
  return chosen;
}

void Cohort::recount() {
  training = training_of([](Index /*row*/) { return true; });
  if (std::ssize(training.rows) >= least_faces(std::max(intake.sizes, 1))) return;
  refuse_too_few(population, std::ssize(training.rows), std::ranges::count(standings, Standing::outlier),
                 std::ranges::count(survey.weights, 0.0), intake.sizes, rejected);
}

Matrix without_rejected(const Cohort& cohort, Matrix table) {
  Index kept = 0;
  for (Index row = 0; row < table.rows; ++row) {
    if (cohort.standings[row] == Standing::rejected) continue;
    if (kept < row) std::ranges::copy(table.row(row), table.row(kept).begin());
    ++kept;
  }
  table.rows = kept;
  table.values.resize(kept * table.columns);
  return table;
}

Array<Index> thinned(std::span<const Index> rows, Index most) {
  Array<Index> some(std::min(most, std::ssize(rows)));
  for (Index i = 0; i < std::ssize(some); ++i) some[i] = rows[i * std::ssize(rows) / std::ssize(some)];
  return some;
}

}  // namespace facewright
