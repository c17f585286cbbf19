// From a scan to its scores, and from scores to a face.
#include <fmt/core.h>

#include "host/geometry/mesh_parts.hpp"
#include "host/model/face_figures.hpp"
#include "host/model/principal_modes.hpp"
#include "host/model/reference.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/deviation.hpp"

namespace facewright {
namespace model {
namespace {

using namespace kernels;

struct ScoredFaces {
  Matrix scores;
  Array<DensePose> poses;
};

class FaceScorer {
 public:
  FaceScorer(const Executor& executor, const ShapeModel& model)
      : executor_(executor),
        model_(model),
        mean_(upload(executor, model.mean)),
        columns_(mode_columns(executor, model.modes)) {}

  /// The faces lie end to end.
  ScoredFaces score(std::span<const Point> faces) const {
    const Index count = std::ssize(faces) / mean_.size();
    Buffer<Point> rows = upload(executor_, faces);
    Buffer<DensePose> poses(executor_, count);
    run(executor_, DeviationTask{rows.data(), count, static_cast<int>(mean_.size()), mean_.data(), poses.data()});
    const MatrixBatch scores =
        product_of(executor_, dense(coordinates(rows.data()), count, 3 * mean_.size()), columns_.view());
    return {{count, model_.modes.rows, scores.to_host(executor_)}, download(executor_, poses)};
  }

  /// What a scan lacks was matched to its rim. Putting the model's own guess there, over and over, ends in the least
  /// squares fit to the rest.
  void fill_in(Correspondence& face) const {
    constexpr int max_rounds = 200;
    constexpr double settled = 1e-3;
    double moved = infinity;
    for (int round = 0; round < max_rounds && moved > settled; ++round) {
      const ScoredFaces fit = score(face.points);
      const Array<Point> rebuilt = model_.face(fit.scores.values);
      moved = 0;
      for (std::size_t i = 0; i < rebuilt.size(); ++i) {
        if (!face.missing[i]) continue;
        const Point guess = unplaced(fit.poses[0], rebuilt[i]);
        moved = greater(moved, norm(guess - std::exchange(face.points[i], guess)));
      }
    }
  }

 private:
  const Executor& executor_;
  const ShapeModel& model_;
  Buffer<Point> mean_;
  MatrixBatch columns_;
};

template <class Move>
Array<Point> moved_points(std::span<const Point> points, Move move) {
  Array<Point> moved(points.size());
  std::ranges::transform(points, moved.begin(), move);
  return moved;
}

}  // namespace
}  // namespace model

double ShapeModel::variance_percent() const {
  return 100 * std::ranges::fold_left(variances, 0.0, std::plus()) / total_variance;
}

Array<Point> ShapeModel::face(std::span<const double> weights) const {
  if (std::ssize(weights) > modes.rows)
    throw OptionError(fmt::format("there are {} scores, but the model has only {} modes", weights.size(), modes.rows));
  Array<Point> vertices = mean;
  double* const sums = model::coordinates(vertices.data());
  for (Index k = 0; const double weight : weights) {
    if (!(std::abs(weight) < 1e9))
      throw OptionError(fmt::format("a score must be under 1e9 in magnitude, not {}", weight));
    for (Index i = 0; const double entry : modes.row(k++)) sums[i++] += weight * entry;
  }
  return vertices;
}

Projection project(const Executor& executor, const ShapeModel& model, const ScanSet& scans,
                   const std::function<void(const ProjectedFace&)>& on_face) {
  using namespace model;
  const FaceScorer scorer(executor, model);
  const FaceJudge judge(model);
  const Index points = std::ssize(model.mean);
  const auto affordable = static_cast<Index>(executor.working_memory() / 8 / (points * sizeof(Point)));
  const Index batch = std::clamp<Index>(affordable, 1, Index{96} * executor.workers().threads());
  Projection result{.scores = Matrix(0, model.modes.rows)};
  for (Index first = 0; first < scans.size(); first += batch) {
    std::vector<Correspondence> found(std::min(batch, scans.size() - first));
    result.rejected.append_range(correspond_each(
        executor, model.reference, scans, first, first + std::ssize(found),
        [&](Index scan, Correspondence own) { found[scan - first] = std::move(own); }, MissingParts::marked));
    std::vector<Index> used;
    Array<Point> faces;
    faces.reserve(found.size() * points);
    for (Index i = 0; i < std::ssize(found); ++i) {
      if (found[i].points.empty()) continue;
      if (!found[i].missing.empty()) scorer.fill_in(found[i]);
      used.push_back(i);
      faces.append_range(found[i].points);
    }
    if (used.empty()) continue;
    const ScoredFaces scored = scorer.score(faces);
    result.scores.rows += scored.scores.rows;
    result.scores.values.append_range(scored.scores.values);
    for (Index row = 0; row < std::ssize(used); ++row) {
      const DensePose& pose = scored.poses[row];
      const Correspondence& own = found[used[row]];
      result.faces.push_back(scans.faces[first + used[row]]);
      result.figures.push_back(judge(own.quality, scored.scores.row(row), pose.squares));
      if (!on_face) continue;
      const auto to_scan = [&](std::span<const Point> aligned) {
        return moved_points(aligned, [&](Point point) { return unplaced(pose, point); });
      };
      on_face({first + used[row], scored.scores.row(row),
               moved_points(own.points, [&](Point point) { return placed(pose, point); }), own.missing, to_scan});
    }
  }
  if (result.faces.empty()) refuse_scans("none of the scans can be used", result.rejected);
  return result;
}

Array<Point> moved_face(const ShapeModel& model, std::span<const Point> aligned, std::span<const double> from,
                        std::span<const double> to) {
  using namespace kernels;
  require_size("the face", std::ssize(aligned), std::ssize(model.mean));
  require_size("the scores to move to", std::ssize(to), std::ssize(from));
  std::vector<double> change(to.size());
  std::ranges::transform(to, from, change.begin(), std::minus());
  Array<Point> moved = model.face(change);
  for (std::size_t i = 0; i < moved.size(); ++i) moved[i] = moved[i] - model.mean[i] + aligned[i];
  return moved;
}

std::vector<double> signed_differences(const ShapeModel& model, std::span<const Point> aligned,
                                       std::span<const Point> other) {
  using namespace kernels;
  require_size("the face", std::ssize(aligned), std::ssize(model.mean));
  require_size("the other face", std::ssize(other), std::ssize(model.mean));
  const std::vector<Point> normals = vertex_normals(other, model.reference.base.triangles);
  std::vector<double> differences(normals.size());
  for (std::size_t i = 0; i < normals.size(); ++i) differences[i] = dot(aligned[i] - other[i], normals[i]);
  return differences;
}

}  // namespace facewright
