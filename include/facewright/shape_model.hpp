// The dense surface model: a mean face, and the main ways in which faces differ from it in size and shape.
#pragma once

#include <memory>

#include "facewright/correspondence.hpp"
#include "facewright/sizing.hpp"

namespace facewright {

inline constexpr Index max_model_scans = 100'000;
inline constexpr int max_model_modes = 1000;

struct ShapeModel {
  Reference reference;  ///< Trimmed to the model's vertices
  Array<Point> mean;    ///< On the reference's axes and triangles, and centred on the origin
  /// A unit row of x, y and z for each vertex, signed so that a positive score makes the face larger.
  Matrix modes;
  std::vector<double> variances;  ///< Of each score, in mm², with divisor faces - 1
  double total_variance = 0;      ///< With that of the modes not kept
  std::vector<std::string> faces;
  Matrix scores;  ///< (faces, modes)
  UsualQuality usual;

  /// Of the total, what the modes hold.
  double variance_percent() const;
  /// The mean, plus the first modes times these scores.
  Array<Point> face(std::span<const double> weights = {}) const;
};

/// Numbers that are kept out of memory. Several threads call it at once, on stretches that do not overlap.
class Spill {
 public:
  virtual ~Spill() = default;
  virtual void write(Index first, std::span<const double> values) = 0;
  virtual void read(Index first, std::span<double> values) const = 0;
};

struct ModelOptions {
  ReferenceOptions reference;
  double variance_percent = 98;  ///< Modes are kept until they hold this much
  int most_modes = 300;
};

/// Where build_model leaves some of its work to the caller. Any may be empty.
struct ModelHooks {
  /// Opened if the faces in correspondence do not fit the working memory.
  std::function<std::unique_ptr<Spill>()> open_spill;
  /// In the place of correspond_each on all the scans, as on a cluster. The sink may be called from any thread.
  std::function<std::vector<Rejection>(const Reference& reference, const CorrespondenceSink& sink)> correspond_all;
  /// Gets each of the model's faces in turn, in its scan's coordinates.
  std::function<void(const std::string& face, std::span<const Point> vertices, std::span<const Triangle> triangles)>
      on_face;
};

/// A face as a model sees it.
struct FaceFigures {
  CorrespondenceQuality quality;
  std::string doubts;
  double residual = 0;     ///< RMS over the vertices: what the modes leave unexplained
  double mahalanobis = 0;  ///< Its distance from the mean, in the modes' standard deviations
  /// Of the model's own faces, the share that are nearer than that. NaN with under four of them to a mode, since they
  /// then lie much further out along their own modes than any new face does.
  double percentile = 0;
};

struct Modelling {
  ShapeModel model;
  std::vector<FaceFigures> figures;  ///< For each of the model's faces
  std::vector<Rejection> rejected;
  Index base_vertices = 0;  ///< Before trimming
  std::vector<std::string> notes;
  std::vector<StageTime> stages;
};

void validate(const ModelOptions& options);

/// Throws InputError unless two scans that differ can be used.
Modelling build_model(const Executor& executor, const ScanSet& scans, const ModelOptions& options = {},
                      const ModelHooks& hooks = {});

struct Projection {
  std::vector<std::string> faces;
  Matrix scores;  ///< (faces, modes)
  std::vector<FaceFigures> figures;
  std::vector<Rejection> rejected;
};

/// A face that has just been projected.
struct ProjectedFace {
  Index scan;
  std::span<const double> scores;
  std::span<const Point> aligned;   ///< Its vertices, laid on the mean
  const std::vector<bool>& filled;  ///< Those that are the model's guess. Empty if none is
  /// Takes vertices from there to the scan's coordinates.
  std::function<Array<Point>(std::span<const Point>)> to_scan;
};

/// Outer parts that a scan lacks are filled in from the model, and have no say in its scores. `on_face` is called on
/// this thread, in the scans' order. Throws InputError if no scan can be used.
Projection project(const Executor& executor, const ShapeModel& model, const ScanSet& scans,
                   const std::function<void(const ProjectedFace&)>& on_face = {});

/// An aligned face, moved as the model's faces move from some scores to others. It keeps all that is its own.
Array<Point> moved_face(const ShapeModel& model, std::span<const Point> aligned, std::span<const double> from,
                        std::span<const double> to);

/// How far each vertex of an aligned face lies outside another face of the model, along that one's normals.
std::vector<double> signed_differences(const ShapeModel& model, std::span<const Point> aligned,
                                       std::span<const Point> other);

}  // namespace facewright
