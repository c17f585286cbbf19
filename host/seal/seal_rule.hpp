// Where the built-in lines and the delineators go. All points are on the skin, in the face's frame.
#pragma once

#include <vector>

#include "host/seal/face_features.hpp"

namespace facewright::seal {

/// The few points that a built-in line passes through, clockwise from the bridge.
std::vector<Point> waypoints(const MappedFace& face, SealLine line);

/// Points that correspond from face to face, for a warp to pass through.
std::vector<Point> place_anchors(const Features& features);

/// The last three stay above `bottom`, where the line crosses the midline below the mouth.
std::vector<Point> place_delineators(const MappedFace& face, Point bottom);

}  // namespace facewright::seal
