#include "host/sizing/issuing.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/core/workers.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

constexpr double decisive_membership = 0.8;

Array<SizedFace> describe_faces(Cohort& cohort, std::span<const Index> rows, const Choices& choices,
                                const Array<Offset>& offsets, const Matrix& memberships) {
  Array<SizedFace> faces(rows.size());
  cohort.executor.workers().for_ranges(std::ssize(rows), 4096, [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      const Index row = rows[i];
      const Preparation& report = cohort.reports[row];
      const Structure& structure = cohort.structures[row];
      const Choice& choice = choices[row];
      faces[i] = {.face = cohort.order[row],
                  .measures = {report.length, report.width, structure.sill, structure.range_x, structure.range_y},
                  .repairs = report.repairs,
                  .size = choice.first,
                  .second_size = choice.second,
                  .mismatch = choice.mismatch,
                  .max_gap = choice.max_gap,
                  .second_mismatch = choice.second_mismatch,
                  .fits = choice.fits,
                  .custom = !choice.any_fits,
                  .indeterminate = std::ranges::max(memberships.row(i)) < decisive_membership,
                  .outlier = cohort.standings[row] == Standing::outlier};
      std::copy_n(&offsets[row * region_count], region_count, faces[i].offsets.begin());
    }
  });
  return faces;
}

/// Each seal line, laid on that of its size.
void lay_on_prototypes(const Executor& executor, const RowSource& curves, const Choices& choices,
                       const std::vector<std::vector<Point>>& lines, std::span<SampledFace> sample) {
  std::vector<int> sizes(choices.size());
  std::ranges::transform(choices, sizes.begin(), &Choice::first);
  const Targets targets(executor, lines);
  const auto chosen = upload(executor, sizes);
  for (const Chunk chunk : curves.chunks) {
    Buffer<double> aligned(executor, chunk.count * curves.columns);
    targets.align(curves.read(chunk), chunk.count, curves.columns, aligned.data(), chosen.data() + chunk.first);
    const Matrix rows(chunk.count, curves.columns, download(executor, aligned));
    for (Index i = 0; i < chunk.count; ++i) {
      const Point centre = centroid(Serial(), lines[sizes[chunk.first + i]].data(), fit_points);
      std::ranges::transform(to_points(rows.row(i).first(std::size_t{3} * fit_points)),
                             sample[chunk.first + i].line.begin(), [&](Point point) { return point + centre; });
    }
  }
}

std::vector<SampledFace> sample_faces(Cohort& cohort, std::span<const Index> kept, View<const double> features,
                                      const Choices& all_choices, const SizingSystem& system) {
  const Executor& executor = cohort.executor;
  const Array<Index> rows = thinned(kept, system.options.sample_faces);
  if (rows.empty()) return {};
  Choices choices(rows.size());
  std::ranges::transform(rows, choices.begin(), [&](Index row) { return all_choices[row]; });
  const auto lines = fitted_lines(system);
  const RowSource curves = selected_rows(executor, cohort.curves.source(), rows, cohort.budget);
  const auto offsets = download(
      executor, Targets(executor, lines).offsets(curves, upload(executor, choices).data(), Targets::Detail::by_point));
  const Index dimensions = system.model.centres.columns;
  const auto scores = download(executor, gather_rows(executor, features.data(), dimensions, upload(executor, rows)));

  std::vector<SampledFace> sample(rows.size());
  for (Index i = 0; i < std::ssize(rows); ++i) {
    sample[i].row = std::ranges::lower_bound(kept, rows[i]) - kept.begin();
    std::copy_n(&scores[i * dimensions], std::min<Index>(dimensions, 2), sample[i].features.begin());
    std::copy_n(&offsets[i * fit_points], fit_points, sample[i].offsets.begin());
  }
  lay_on_prototypes(executor, curves, choices, lines, sample);
  return sample;
}

Memberships memberships_in(const Executor& executor, const FeatureModel& model, View<const double> features) {
  return fuzzy_memberships(executor, features, model.centres, model.fuzziness);
}

}  // namespace

Buffer<Choice> choose_sizes(const Executor& executor, const SizingSystem& system, const RowSource& curves,
                            View<const double> features) {
  const Buffer<int> firsts = system.options.issue == Issue::highest_membership
                                 ? memberships_in(executor, system.model, features).labels
                                 : Buffer<int>();
  return Targets(executor, fitted_lines(system)).choose(curves, system.limits, firsts.data());
}

void issue_sizes(Cohort& cohort, View<const double> features, const Buffer<Choice>& choices, const Choices& on_host,
                 Sizing& sizing) {
  const Executor& executor = cohort.executor;
  executor.report({"fitting", 0, cohort.rows()});
  const Array<Index> rows = cohort.kept_rows();
  const auto offsets = Targets(executor, fitted_lines(sizing))
                           .offsets(cohort.curves.source(), choices.data(), Targets::Detail::by_region);
  sizing.memberships =
      without_rejected(cohort, {cohort.rows(), std::ssize(sizing.sizes),
                                download(executor, memberships_in(executor, sizing.model, features).memberships)});
  sizing.faces = describe_faces(cohort, rows, on_host, download(executor, offsets), sizing.memberships);
  sizing.sample = sample_faces(cohort, rows, features, on_host, sizing);
}

}  // namespace facewright
