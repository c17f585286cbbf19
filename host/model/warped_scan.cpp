#include "host/model/warped_scan.hpp"

#include "host/geometry/thin_plate_spline.hpp"
#include "host/seal/face_surface.hpp"
#include "kernels/math/point.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

/// Leaves the scan with triangles, and returns its vertices.
Array<Point> checked_vertices(const Executor& executor, LandmarkedScan& scan) {
  validate(scan.mesh);
  seal::frame_of_face(scan.landmarks);
  if (scan.mesh.triangles.empty()) {
    Mesh front = seal::front_of(scan.mesh, scan.landmarks);
    if (front.triangles.empty()) seal::require_on_scan(executor, scan.mesh, scan.landmarks, std::nullopt);
    scan.mesh = std::move(front);
  }
  return scan.mesh.vertices;
}

Mesh warped_onto(const LandmarkedScan& scan, const FaceLandmarks& mean) {
  Mesh warped = scan.mesh;
  std::ranges::transform(warped.vertices, warped.vertices.begin(), ThinPlateSpline(scan.landmarks, mean));
  return warped;
}

}  // namespace

WarpedScan::WarpedScan(const Executor& executor, LandmarkedScan scan, const FaceLandmarks& mean)
    : was_cloud_(scan.mesh.triangles.empty()),
      original_(checked_vertices(executor, scan)),
      warped_(warped_onto(scan, mean)),
      bvh_(executor, warped_) {
  const Array<SurfacePoint> found = bvh_.closest_points(mean);
  seal::LandmarkDistances gaps{};
  for (int k = 0; k < landmark::count; ++k)
    gaps[k] = found[k].triangle < 0 ? infinity : norm(unwarped(found[k]) - scan.landmarks[k]);
  landmark_gap_ = seal::require_on_scan(executor, scan.mesh, scan.landmarks, gaps);
}

Point WarpedScan::unwarped(const SurfacePoint& found) const {
  const auto [a, b, c] = warped_.triangles[found.triangle];
  return found.weights[0] * original_[a] + found.weights[1] * original_[b] + found.weights[2] * original_[c];
}

}  // namespace facewright::model
