#include <fmt/core.h>

#include <mutex>
#include <numeric>

#include "host/kriging/lanczos.hpp"
#include "host/model/face_figures.hpp"
#include "host/model/principal_modes.hpp"
#include "host/model/reference.hpp"
#include "host/sizing/stopwatch.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace model {
namespace {

using namespace kernels;

/// What is kept of the correspondences as they arrive.
struct Gathering {
  static constexpr Index nobody = -1, several = -2;

  ShapeStore store;
  std::vector<std::optional<CorrespondenceQuality>> qualities;
  std::vector<Index> lacked_by;  ///< For each vertex: a scan, or else nobody or several
  std::mutex mutex{};

  void add(Index scan, const Correspondence& found, double trim_distance) {
    require_between("a scan's place", scan, 0, std::ssize(qualities) - 1);
    require_size("a correspondence's points", std::ssize(found.points), std::ssize(lacked_by));
    require_size("a correspondence's distances", std::ssize(found.distances), std::ssize(lacked_by));
    store.put(scan, found.points);
    qualities[scan] = found.quality;
    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; i < found.distances.size(); ++i) {
      if (found.distances[i] >= trim_distance) lacked_by[i] = lacked_by[i] == nobody ? scan : several;
    }
  }

  std::vector<bool> on_every_scan() const {
    std::vector<bool> kept(lacked_by.size());
    for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = lacked_by[i] == nobody;
    return kept;
  }

  /// Names the scans that each cost the model a notable part.
  std::vector<std::string> describe_losses(const ScanSet& scans, std::span<const double> areas) const {
    constexpr double notable_percent = 5;
    const double whole = std::ranges::fold_left(areas, 0.0, std::plus());
    std::vector<double> percents(scans.size());
    for (std::size_t i = 0; i < areas.size(); ++i) {
      if (lacked_by[i] >= 0) percents[lacked_by[i]] += 100 * areas[i] / whole;
    }
    std::vector<std::string> notes;
    for (Index scan = 0; scan < scans.size(); ++scan) {
      if (percents[scan] >= notable_percent)
        notes.push_back(fmt::format(
            "{:?} alone trims {:.0f}% of the surface from the model; exclude it in subjects.csv to keep that part",
            scans.faces[scan], percents[scan]));
    }
    return notes;
  }
};

/// Well above the median, by its own size and by the spread.
double usual_limit(std::span<const CorrespondenceQuality> qualities, double CorrespondenceQuality::* figure,
                   double least) {
  std::vector<double> distances(qualities.size());
  std::ranges::transform(qualities, distances.begin(), figure);
  const auto median = [&] {
    std::ranges::nth_element(distances, distances.begin() + std::ssize(distances) / 2);
    return distances[distances.size() / 2];
  };
  constexpr double deviations = 4, deviation_over_median_gap = 1.4826;
  const double middle = median();
  for (double& distance : distances) distance = magnitude(distance - middle);
  return std::max({middle + deviations * deviation_over_median_gap * median(), 2 * middle, least});
}

/// Unlike the sign of its largest entry, this does not change with the base mesh.
void make_enlarging(std::span<double> mode, std::span<const Point> mean) {
  const double growth = std::inner_product(mode.begin(), mode.end(), coordinates(mean.data()), 0.0);
  if (magnitude(growth) < 1e-6) return make_largest_entry_positive(mode);
  for (double& entry : mode) entry = growth < 0 ? -entry : entry;
}

Matrix scores_of(const Executor& executor, Deviations& deviations, const Matrix& modes) {
  const MatrixBatch columns = mode_columns(executor, modes), scores(executor, 1, deviations.rows(), modes.rows);
  for (const Chunk chunk : deviations.chunks()) {
    executor.report({"scoring", chunk.first, deviations.rows()});
    multiply(executor, scores.view().row_range(chunk.first, chunk.first + chunk.count), deviations.read(chunk),
             columns.view());
  }
  return {deviations.rows(), modes.rows, scores.to_host(executor)};
}

std::vector<std::string> notes_on(const Modelling& result, const ModelOptions& options) {
  const ShapeModel& model = result.model;
  std::vector<std::string> notes;
  const double percent = model.variance_percent();
  if (model.modes.rows == options.most_modes && percent < options.variance_percent - 1e-6) {
    notes.push_back(fmt::format("the limit of {} modes holds {:.1f}% of the variance", options.most_modes, percent));
  }
  return notes;
}

}  // namespace
}  // namespace model

void validate(const ModelOptions& options) {
  require_above("the percentage of the variance", options.variance_percent, 1, 100);
  require_between("the most modes", options.most_modes, 1, max_model_modes);
}

Modelling build_model(const Executor& executor, const ScanSet& scans, const ModelOptions& options,
                      const ModelHooks& hooks) {
  using namespace model;
  validate(options);
  if (scans.size() > max_model_scans)
    throw InputError(fmt::format("a model may have at most {} scans", max_model_scans));
  Stopwatch stopwatch;
  Modelling result;
  ShapeModel& model = result.model;
  Reference& reference = model.reference = choose_reference(executor, scans, options.reference);
  result.base_vertices = std::ssize(reference.base.vertices);
  stopwatch.lap("reference");

  Gathering gathering{{executor, scans.size(), result.base_vertices, hooks},
                      std::vector<std::optional<CorrespondenceQuality>>(scans.size()),
                      std::vector(result.base_vertices, Gathering::nobody)};
  const CorrespondenceSink sink = [&](Index scan, const Correspondence& found) {
    gathering.add(scan, found, reference.trim_distance);
  };
  result.rejected = hooks.correspond_all ? hooks.correspond_all(reference, sink)
                                         : correspond_each(executor, reference, scans, 0, scans.size(), sink);
  std::vector<Index> used;
  std::vector<CorrespondenceQuality> qualities;
  for (Index scan = 0; scan < scans.size(); ++scan) {
    const std::optional<CorrespondenceQuality>& quality = gathering.qualities[scan];
    if (!quality) continue;
    used.push_back(scan);
    qualities.push_back(*quality);
    model.faces.push_back(scans.faces[scan]);
  }
  if (used.size() < 2) refuse_scans("a model needs two scans or more that can be used", result.rejected);
  model.usual = {usual_limit(qualities, &CorrespondenceQuality::rms_distance, 1),
                 usual_limit(qualities, &CorrespondenceQuality::landmark_shift, 5)};
  result.notes = gathering.describe_losses(scans, reference.areas);
  const std::vector<std::int32_t> vertices = trim(reference, gathering.on_every_scan());
  stopwatch.lap("correspondence");

  Deviations deviations(executor, gathering.store, used, vertices);
  model.mean = deviations.find_mean(reference.base.vertices);
  const std::vector<double> squares = deviations.squares();
  model.total_variance = std::ranges::fold_left(squares, 0.0, std::plus()) / static_cast<double>(used.size() - 1);
  constexpr double least_spread = 1e-4;  // In mm: what single precision leaves of a scan
  if (model.total_variance < square(least_spread) * static_cast<double>(vertices.size()))
    throw InputError("the scans are all of one shape, so a model has nothing to describe");
  stopwatch.lap("alignment");

  PrincipalModes found = principal_modes(executor, deviations, options);
  model.variances = std::move(found.variances);
  model.modes = std::move(found.modes);
  executor.workers().for_each(model.modes.rows, [&](Index k) { make_enlarging(model.modes.row(k), model.mean); });
  model.scores = scores_of(executor, deviations, model.modes);
  const FaceJudge judge(model);
  for (Index face = 0; face < model.scores.rows; ++face)
    result.figures.push_back(judge(qualities[face], model.scores.row(face), squares[face]));
  stopwatch.lap("modes");

  Array<Point> points(vertices.size());
  for (Index face = 0; hooks.on_face && face < std::ssize(used); ++face) {
    executor.report({"saving faces", face, std::ssize(used)});
    gathering.store.get(used[face], vertices, points.data());
    hooks.on_face(model.faces[face], points, reference.base.triangles);
  }
  if (hooks.on_face) stopwatch.lap("meshes");
  result.notes.append_range(notes_on(result, options));
  result.stages = stopwatch.stages();
  return result;
}

}  // namespace facewright
