// The points that place a seal line. Landmarks only say where to look for them: each is found on the skin itself.
#pragma once

#include "host/seal/face_surface.hpp"
#include "host/seal/skin.hpp"

namespace facewright::seal {

/// On the skin, in the face's frame. Those off the midline are the right one of a pair that is found together.
struct Features {
  Point sellion, nose_tip, gnathion;
  Point nostril;  ///< Where the wing of the nose meets the cheek
  Point mouth_corner;
};

struct MappedFace {
  FaceFrame frame;
  Skin skin;
  Features features;
  double landmark_shift, asymmetry;  ///< See SealQuality
};

/// Throws InputError if the scan lacks a feature.
MappedFace map_face(const FaceSurface& surface, const FaceLandmarks& landmarks);

inline Point mirrored(Point point) { return {point.x, -point.y, point.z}; }

/// Returns the point, or throws InputError if the scan has no skin there.
Point require_skin(Point point, std::string_view where);

}  // namespace facewright::seal
