#include "host/sizing/screening.hpp"

#include <algorithm>

#include "host/geometry/shapes.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/core/find_all.hpp"

namespace facewright {
namespace {

using namespace kernels;

Targets mean_line(Cohort& cohort) {
  const auto mean = weighted_mean(cohort.executor, cohort.curves.source(), cohort.weights);
  return {cohort.executor, to_seal_area(mean, cohort.preparer.delineators()).seal};
}

/// Far beyond the bulk of the faces, even where they fall into groups such as children and adults.
double outlier_mismatch(const Cohort& cohort, const Buffer<double>& mismatches) {
  constexpr double least = 5;
  auto sorted = gather_rows(cohort.executor, mismatches.data(), 1, cohort.training);
  run(cohort.executor, SortTask{sorted.data(), sorted.size()});
  const auto percentile = [&](Index percent) {
    return download(cohort.executor, sorted.view().slice((sorted.size() - 1) * percent / 100, 1))[0];
  };
  return std::max({least, 5 * percentile(50), 2 * percentile(90)});
}

template <class Applies>
void mark_outliers(Cohort& cohort, Applies applies) {
  const Array<Index> rows = find_all(cohort.executor.workers(), cohort.rows(), [&](Index row) {
    return cohort.standings[row] == Standing::training && applies(row);
  });
  for (const Index row : rows) cohort.standings[row] = Standing::outlier;
  if (!rows.empty()) cohort.recount();
}

/// Percentiles cannot single out giants once there are many, as when a batch was traced in another unit.
void screen(Cohort& cohort) {
  constexpr double longest_human = 190;
  mark_outliers(cohort, [&](Index row) { return cohort.reports[row].length > longest_human; });
  const Buffer<double> mismatches = mean_line(cohort).fit(cohort.curves.source()).mismatches;
  const double limit = outlier_mismatch(cohort, mismatches);
  const auto found = download(cohort.executor, mismatches);
  mark_outliers(cohort, [&](Index row) { return found[row] > limit; });
}

}  // namespace

// Orientation has already brought the faces within a degree or two of one another, so generalised Procrustes alignment
// settles in one round: a second would move the mean by far less than a micron.
void screen_and_align(Cohort& cohort) {
  cohort.executor.report({"aligning", 0, cohort.rows()});
  screen(cohort);
  const Targets mean = mean_line(cohort);
  for (const Chunk chunk : cohort.chunks) {
    cohort.executor.report({"aligning", chunk.first, cohort.rows()});
    double* curves = cohort.curves.open(chunk);
    mean.align(curves, chunk.count, cohort.curves.columns(), curves);
    cohort.curves.save(chunk);
  }
}

}  // namespace facewright
