#include "host/sizing/screening.hpp"

#include <algorithm>

#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/find_all.hpp"

namespace facewright {
namespace {

using namespace kernels;

std::vector<Point> mean_line(Cohort& cohort) {
  const auto mean = weighted_mean(cohort.executor, cohort.curves.source(), cohort.training.weights);
  return to_seal_area(mean, cohort.preparer.delineators()).seal;
}

Buffer<double> mismatches_to(Cohort& cohort, const std::vector<Point>& line) {
  return Targets(cohort.executor, line).fit(cohort.curves.source()).mismatches;
}

/// Far beyond the bulk of the faces, even where they fall into groups such as children and adults.
double outlier_mismatch(const Cohort& cohort, const Buffer<double>& mismatches) {
  constexpr double least = 5;
  auto sorted = gather_rows(cohort.executor, mismatches.data(), 1, upload(cohort.executor, cohort.training.rows));
  run(cohort.executor, SortTask{sorted.data(), sorted.size()});
  const auto percentile = [&](Index percent) {
    return download(cohort.executor, sorted.view().slice((sorted.size() - 1) * percent / 100, 1))[0];
  };
  return std::max({least, 5 * percentile(50), 2 * percentile(90)});
}

/// Returns whether it marked any.
template <class Applies>
bool mark_outliers(Cohort& cohort, Applies applies) {
  const Array<Index> rows = find_all(cohort.executor.workers(), cohort.rows(), [&](Index row) {
    return cohort.standings[row] == Standing::usual && applies(row);
  });
  for (const Index row : rows) cohort.standings[row] = Standing::outlier;
  return !rows.empty();
}

/// Percentiles cannot single out giants once there are many, as when a batch was traced in another unit.
bool mark_giants(Cohort& cohort) {
  constexpr double longest_human = 190;
  return mark_outliers(cohort, [&](Index row) { return cohort.reports[row].length > longest_human; });
}

bool mark_beyond(Cohort& cohort, const Buffer<double>& mismatches, double limit) {
  const auto found = download(cohort.executor, mismatches);
  return mark_outliers(cohort, [&](Index row) { return found[row] > limit; });
}

}  // namespace

Screen screen_and_align(Cohort& cohort) {
  cohort.executor.report({"aligning", 0, cohort.rows()});
  if (mark_giants(cohort)) cohort.recount();
  Screen screen{mean_line(cohort)};
  const Buffer<double> mismatches = mismatches_to(cohort, screen.mean_line);
  screen.most_mismatch = outlier_mismatch(cohort, mismatches);
  const bool found_outliers = mark_beyond(cohort, mismatches, screen.most_mismatch);
  if (found_outliers) cohort.recount();

  // Orientation has already brought the faces within a degree or two of one another, so generalised Procrustes
  // alignment settles in one round: a second would move the mean by far less than a micron.
  const auto mean = std::make_shared<Targets>(cohort.executor, found_outliers ? mean_line(cohort) : screen.mean_line);
  const Index columns = cohort.curves.columns();
  cohort.aligned = derived_rows(
      cohort.executor, columns, cohort.chunks, cohort.budget,
      [=, &cohort](Chunk chunk, double* rows) { mean->align(cohort.curves.open(chunk), chunk.count, columns, rows); });
  cohort.budget.take(cohort.rows(), columns);
  return screen;
}

void apply_screen(Cohort& cohort, const Screen& screen) {
  mark_giants(cohort);
  mark_beyond(cohort, mismatches_to(cohort, screen.mean_line), screen.most_mismatch);
}

}  // namespace facewright
