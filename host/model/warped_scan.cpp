#include "host/model/warped_scan.hpp"

#include "host/geometry/mesh_parts.hpp"
#include "host/geometry/thin_plate_spline.hpp"
#include "host/model/landmark_frame.hpp"
#include "host/seal/face_surface.hpp"
#include "kernels/math/point.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// Leaves the scan with triangles and the reference's kind of landmarks, and returns its vertices.
Array<Point> checked_vertices(const Executor& executor, LandmarkedScan& scan, const Reference& reference) {
  validate(scan.mesh);
  const FaceFrame frame = seal::frame_of_face(scan.landmarks);
  if (scan.mesh.triangles.empty()) {
    const double reach = 1.5 * seal::face_reach(seal::face_height(scan.landmarks));
    Mesh head = seal::surface_of_cloud(
        part_of(scan.mesh, [&](std::size_t i) { return norm(scan.mesh.vertices[i] - frame.origin) < reach; }).vertices);
    if (head.triangles.empty()) seal::require_on_scan(executor, scan.mesh, scan.landmarks, std::nullopt);
    scan.mesh = std::move(head);
  }
  if (scan.uses_nasion != reference.uses_nasion) {
    const std::array guess = {with_bridge_moved(scan.landmarks, reference.uses_nasion)[landmark::sellion]};
    const SurfacePoint found = Bvh(executor, scan.mesh).closest_points(guess, ReferenceOptions{}.trim_distance)[0];
    scan.landmarks[landmark::sellion] = found.point;
  }
  return scan.mesh.vertices;
}

Mesh warped_onto(const LandmarkedScan& scan, const FaceLandmarks& mean) {
  Mesh warped = scan.mesh;
  std::ranges::transform(warped.vertices, warped.vertices.begin(), ThinPlateSpline(scan.landmarks, mean));
  return warped;
}

}  // namespace

WarpedScan::WarpedScan(const Executor& executor, LandmarkedScan scan, const Reference& reference)
    : was_cloud_(scan.mesh.triangles.empty()),
      original_(checked_vertices(executor, scan, reference)),
      warped_(warped_onto(scan, reference.landmarks)),
      bvh_(executor, warped_) {
  const Array<SurfacePoint> found = bvh_.closest_points(reference.landmarks);
  seal::LandmarkDistances gaps{};
  for (int k = 0; k < landmark::count; ++k)
    gaps[k] = found[k].triangle < 0 ? infinity : norm(unwarped(found[k]) - scan.landmarks[k]);
  quality_.landmark_gap = seal::require_on_scan(executor, scan.mesh, scan.landmarks, gaps);
  quality_.landmark_shift = landmark_shift(scan.landmarks, reference.landmarks);
  quality_.has_moved_landmark = scan.uses_nasion != reference.uses_nasion;
}

Point WarpedScan::unwarped(const SurfacePoint& found) const {
  const auto [a, b, c] = warped_.triangles[found.triangle];
  return found.weights[0] * original_[a] + found.weights[1] * original_[b] + found.weights[2] * original_[c];
}

}  // namespace facewright::model
