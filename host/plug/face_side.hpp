// The side of a plug that meets the face.
#pragma once

#include <vector>

#include "facewright/mesh.hpp"
#include "host/plug/band.hpp"
#include "host/plug/cavity.hpp"

namespace facewright::plug {

struct FaceSide {
  Band band;
  Cavity cavity;
  double scanned_percent;
};

/// The delineators and the skin are in the face's frame. With no skin, smooth surfaces stand in for it.
FaceSide shape_face_side(const Executor& executor, const Meridians& meridians, std::vector<Point> delineators,
                         const Mesh& skin, double band_width);

}  // namespace facewright::plug
