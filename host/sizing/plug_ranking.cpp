// The mask shop's search: which of the plugs already made lies closest to a new face.
#include <algorithm>
#include <numeric>

#include "facewright/assignment.hpp"
#include "facewright/error.hpp"
#include "host/geometry/shapes.hpp"
#include "host/seal/preparer.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// Seal lines at fit_points, each followed by its delineators.
struct PreparedLines {
  Buffer<double> curves;
  Index columns;
  Array<Index> usable;  ///< Rows
  std::vector<Rejection> rejected;
};

PreparedLines prepare_lines(const Executor& executor, const Population& population, std::span<const Index> faces,
                            PreparationOptions options) {
  // The sparsed points are not used, and these cost least.
  options.sparsing = Sparsing::even;
  options.points = min_sparsed_points;
  Preparer preparer(executor, population, faces, options);
  const Index count = std::ssize(faces), columns = Index{3} * preparer.curve_points();
  PreparedLines lines{{executor, count * columns}, columns};
  Buffer<Preparation> reports(executor, count);
  for (const Chunk chunk : plan_chunks(executor, count, 2 * sizeof(Point) * preparer.oriented_points())) {
    executor.report({"preparing", chunk.first, count});
    preparer.prepare(faces.subspan(chunk.first, chunk.count),
                     {.curves = lines.curves.data() + chunk.first * columns, .reports = reports.data() + chunk.first});
  }
  for (Index row = 0; const Preparation& report : download(executor, reports)) {
    const Face& face = population.faces[faces[row]];
    if (report.status == Status::ok) {
      lines.usable.push_back(row);
    } else {
      lines.rejected.push_back(rejection(population, face, preparer.explain(face, report)));
    }
    ++row;
  }
  return lines;
}

}  // namespace

PlugRanking rank_plugs(const Executor& executor, const Sizing& assigned, const Population& population,
                       const Population& library, int per_face) {
  constexpr int most_matches = 1000;
  require_between("the number of plugs to list", per_face, 1, most_matches);
  Array<Index> places(library.faces.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.empty()) throw InputError("the library has no plugs");
  PreparedLines plugs = prepare_lines(executor, library, places, assigned.options.preparation);
  if (plugs.usable.empty())
    throw InputError("the library has no usable plug; for example, " + describe(plugs.rejected.front()));
  const RowSource shelf = held_rows(plugs.curves.data(), plugs.columns, {{0, std::ssize(places)}});

  const Index count = std::ssize(assigned.faces);
  places.resize(count);
  std::ranges::transform(assigned.faces, places.begin(), &SizedFace::face);
  const PreparedLines people = prepare_lines(executor, population, places, assigned.options.preparation);
  const Matrix lines(count, people.columns, download(executor, people.curves));

  PlugRanking ranking{static_cast<int>(std::min<Index>(per_face, std::ssize(plugs.usable))), {}, library.rejected};
  std::ranges::move(plugs.rejected, std::back_inserter(ranking.rejected));
  const FitLimits& limits = assigned.limits;
  for (Index face = 0; face < count; ++face) {
    executor.report({"ranking plugs", face, count});
    const Targets::Fit fit =
        Targets(executor, to_points(lines.row(face).first(std::size_t{3} * fit_points))).fit(shelf);
    const Array<double> mismatches = download(executor, fit.mismatches), gaps = download(executor, fit.max_gaps);
    const auto fits = [&](Index plug) {
      return mismatches[plug] <= limits.tolerance && gaps[plug] <= limits.max_gap.value_or(HUGE_VAL);
    };
    std::vector<Index> best(ranking.per_face);
    std::ranges::partial_sort_copy(plugs.usable, best, [&](Index a, Index b) {
      if (fits(a) != fits(b)) return fits(a);
      return std::tie(mismatches[a], library.faces[a].id) < std::tie(mismatches[b], library.faces[b].id);
    });
    for (const Index plug : best) ranking.matches.push_back({plug, mismatches[plug], gaps[plug], fits(plug)});
  }
  return ranking;
}

}  // namespace facewright
