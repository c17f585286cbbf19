// The part of a scan that matters, checked against its landmarks.
#pragma once

#include "facewright/closest_points.hpp"
#include "facewright/seal.hpp"

namespace facewright::seal {

/// From sellion to gnathion, in mm: an adult's, and the limits from an infant's to twice life size.
inline constexpr double usual_face_height = 115;
inline constexpr double least_face_height = 40;
inline constexpr double greatest_face_height = 250;

double face_height(const FaceLandmarks& landmarks);
std::string describe_impossible_height(double height);

/// How far from its frame's origin a face may extend.
inline double face_reach(double height) { return 1.15 * height; }

/// The frame behind a line from gnathion to sellion, in the plane that `right` is normal to.
FaceFrame frame_behind(Point sellion, Point gnathion, Point right);

/// Throws InputError if the landmarks are not laid out as a face's.
FaceFrame frame_of_face(const FaceLandmarks& landmarks);

/// At a spacing that suits a face.
Mesh surface_of_cloud(std::span<const Point> cloud);

using LandmarkDistances = std::array<double, landmark::count>;

/// Returns the greatest of the landmarks' distances from the scan, which are unset if none of it is near. Throws
/// InputError if they are too great, with the slip that would explain it.
double require_on_scan(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                       const std::optional<LandmarkDistances>& distances);

struct FaceSurface {
  FaceFrame frame;  ///< From the landmarks alone
  Mesh mesh;        ///< See SealDrawing::surface
  Bvh bvh;
  Index spikes;
  double landmark_gap;
};

/// Throws InputError if the landmarks are not laid out as a face's, or lie off the scan.
FaceSurface extract_face(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks);

}  // namespace facewright::seal
