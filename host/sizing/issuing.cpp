#include "host/sizing/issuing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "kernels/core/find_all.hpp"
#include "kernels/math/preparation.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr int prototype_points = 256;
constexpr double decisive_membership = 0.8;

/// The face itself, at the prototypes' density.
SealArea representative_form(const Cohort& cohort, Index row) {
  const auto face = cohort.faces_in({row, 1});
  Preparer preparer(cohort.executor, cohort.population, face, cohort.options.preparation, prototype_points);
  Buffer<double> curve(cohort.executor, Index{3} * preparer.curve_points());
  preparer.prepare(face, {.curves = curve.data()});
  return to_seal_area(download(cohort.executor, curve), preparer.delineators());
}

Size make_size(const Cohort& cohort, const Trial& winner, int cluster) {
  const Index representative = winner.clustering.representatives[cluster];
  const SealArea& mean = winner.mean_forms[cluster];
  const SealArea form = cohort.options.prototype == Prototype::face
                            ? representative_form(cohort, representative)
                            : SealArea{subdivided(mean.seal, prototype_points / fit_points), mean.delineators};
  std::vector<Point> points = form.seal;
  points.insert(points.end(), form.delineators.begin(), form.delineators.end());
  points = centred(points);
  Preparation extent;
  measure_extent(Serial(), points.data(), static_cast<int>(points.size()), extent);
  const auto line_end = points.begin() + prototype_points;
  return {.prototype = {{points.begin(), line_end}, {line_end, points.end()}},
          .length = extent.length,
          .width = extent.width,
          .depth = std::ranges::max(points, {}, &Point::z).z - std::ranges::min(points, {}, &Point::z).z,
          .representative = cohort.face(representative).id};
}

/// Copies of one face differ by rounding, which clustering would happily divide into sizes.
void refuse_coincident_sizes(const std::vector<std::vector<Point>>& lines) {
  constexpr double digitiser_resolution = 0.01;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    for (std::size_t other = 0; other < k; ++other) {
      double squares = 0;
      for (int i = 0; i < fit_points; ++i) squares += squared_norm(lines[k][i] - lines[other][i]);
      if (squares > fit_points * square(digitiser_resolution)) continue;
      throw OptionError(fmt::format("the faces are too alike to make {} distinct sizes: ask for fewer", lines.size()));
    }
  }
}

/// Column k of the result is column order[k] of the table.
void reorder_columns(const Workers& workers, Matrix& table, const std::vector<int>& order) {
  workers.for_ranges(table.rows, 4096, [&](Index first, Index last) {
    std::vector<double> old(table.columns);
    for (Index row = first; row < last; ++row) {
      std::ranges::copy(table.row(row), old.begin());
      std::ranges::transform(order, table.row(row).begin(), [&](int column) { return old[column]; });
    }
  });
}

/// `lines` and `size_of_cluster` go by cluster.
Array<SizedFace> fit_faces(Cohort& cohort, const Trial& winner, const std::vector<std::vector<Point>>& lines,
                           const std::vector<int>& size_of_cluster, const Matrix& memberships) {
  const Executor& executor = cohort.executor;
  const int* choices = cohort.options.issue == Issue::highest_membership ? winner.clustering.labels.data() : nullptr;
  const Targets::Fit fit = Targets(executor, lines).fit(cohort.curves.source(), choices);
  const auto clusters = download(executor, fit.targets);
  const auto mismatches = download(executor, fit.mismatches);
  const auto max_gaps = download(executor, fit.max_gaps);

  const Array<Index> rows = find_all(executor.workers(), cohort.rows(),
                                     [&](Index row) { return cohort.standings[row] != Standing::rejected; });
  Array<SizedFace> faces(rows.size());
  executor.workers().for_ranges(std::ssize(rows), 4096, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      const Index row = rows[i];
      const Preparation& report = cohort.reports[row];
      const Structure& structure = cohort.structures[row];
      faces[i] = {.face = cohort.order[row],
                  .measures = {report.length, report.width, structure.sill, structure.range_x, structure.range_y},
                  .repairs = report.repairs,
                  .size = size_of_cluster[clusters[row]],
                  .mismatch = mismatches[row],
                  .max_gap = max_gaps[row],
                  .fits = mismatches[row] <= cohort.options.tolerance,
                  .indeterminate = std::ranges::max(memberships.row(i)) < decisive_membership,
                  .outlier = cohort.standings[row] == Standing::outlier};
    }
  });
  return faces;
}

void count_faces(const Workers& workers, Sizing& sizing) {
  workers.for_ranges(std::ssize(sizing.faces), 16'384, [&](Index first, Index last) {
    std::vector<Index> counts(sizing.sizes.size());
    for (Index i = first; i < last; ++i) ++counts[sizing.faces[i].size];
    for (std::size_t k = 0; k < counts.size(); ++k) std::atomic_ref(sizing.sizes[k].count) += counts[k];
  });
}

}  // namespace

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

void issue_sizes(Cohort& cohort, Trial winner, Sizing& sizing) {
  cohort.executor.report({"fitting", 0, cohort.rows()});
  const int count = cohort.options.clustering.clusters;
  std::vector<Size> by_cluster;
  std::vector<std::vector<Point>> lines;
  for (int cluster = 0; cluster < count; ++cluster) {
    by_cluster.push_back(make_size(cohort, winner, cluster));
    lines.push_back(resampled(by_cluster.back().prototype.seal, fit_points));
  }
  refuse_coincident_sizes(lines);
  std::vector<int> cluster_of_size(count), size_of_cluster(count);
  std::iota(cluster_of_size.begin(), cluster_of_size.end(), 0);
  std::ranges::stable_sort(cluster_of_size, {}, [&](int cluster) { return by_cluster[cluster].length; });

  sizing.model = std::move(winner.model);
  for (int size = 0; size < count; ++size) {
    const int cluster = cluster_of_size[size];
    size_of_cluster[cluster] = size;
    sizing.sizes.push_back(std::move(by_cluster[cluster]));
    std::ranges::copy(winner.clustering.centres.row(cluster), sizing.model.centres.row(size).begin());
  }
  sizing.memberships =
      without_rejected(cohort, {cohort.rows(), count, download(cohort.executor, winner.clustering.memberships)});
  reorder_columns(cohort.executor.workers(), sizing.memberships, cluster_of_size);

  sizing.faces = fit_faces(cohort, winner, lines, size_of_cluster, sizing.memberships);
  count_faces(cohort.executor.workers(), sizing);
  for (Size& size : sizing.sizes) {
    size.tariff_percent = 100 * static_cast<double>(size.count) / static_cast<double>(sizing.faces.size());
  }
}

}  // namespace facewright
