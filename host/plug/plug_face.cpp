// Brings a person's skin into the frame of the seal area that a plug is made for.
#include "facewright/plug.hpp"
#include "host/geometry/shapes.hpp"
#include "host/geometry/thin_plate_spline.hpp"
#include "host/seal/prepared_face.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

/// Points that correspond from face to face.
std::vector<Point> anchors_of(const SealArea& area, int line_points) {
  std::vector<Point> anchors = resampled(area.seal, line_points);
  anchors.append_range(area.delineators);
  return anchors;
}

}  // namespace

PlugFace prepare_plug_face(const Executor& executor, const SealArea& traced, Mesh skin,
                           const PreparationOptions& options) {
  validate(options);
  PreparedFace face = prepare_face(executor, traced, options);
  for (Point& vertex : skin.vertices) vertex = face.to_face(vertex);
  return {std::move(face.oriented), std::move(skin), face.frame};
}

Mesh warp_skin(const Executor& executor, const SealArea& drawn, Mesh skin, const SealArea& prototype,
               const PreparationOptions& options) {
  validate(options);
  require_between("the number of the prototype's seal points", std::ssize(prototype.seal), min_seal_points,
                  max_seal_points);
  constexpr int line_points = 32, fine_points = 256;
  const PreparedFace face = prepare_face(executor, drawn, options, fine_points);
  const ThinPlateSpline warp(anchors_of(face.curve, line_points), anchors_of(prototype, line_points),
                             ThinPlateSpline::Kernel::cubic);
  for (Point& vertex : skin.vertices) vertex = warp(face.to_face(vertex));
  return skin;
}

}  // namespace facewright
