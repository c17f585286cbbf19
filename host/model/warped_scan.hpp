// A scan that is warped onto the mean landmarks, and can be searched there.
#pragma once

#include "facewright/closest_points.hpp"
#include "facewright/correspondence.hpp"

namespace facewright::model {

class WarpedScan {
 public:
  /// The executor is a CPU's, and the reference needs no base. Throws InputError if the scan is mirrored, or does not
  /// suit its landmarks.
  WarpedScan(const Executor& executor, LandmarkedScan scan, const Reference& reference);

  const Mesh& mesh() const { return warped_; }
  const Bvh& bvh() const { return bvh_; }
  bool was_cloud() const { return was_cloud_; }
  /// With only what concerns the landmarks.
  const CorrespondenceQuality& quality() const { return quality_; }

  /// The same place in the same triangle, before the warp.
  Point unwarped(const SurfacePoint& found) const;

 private:
  bool was_cloud_;
  CorrespondenceQuality quality_;
  Array<Point> original_;
  Mesh warped_;
  Bvh bvh_;
};

}  // namespace facewright::model
