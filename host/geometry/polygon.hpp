// Cuts polygons into triangles.
#pragma once

#include <span>

#include "facewright/mesh.hpp"

namespace facewright {

/// Takes a polygon as a fan of triangles from its first corner. If it is concave, so that the fan folds over, cuts it
/// afresh by clipping ears.
void unfold_fan(std::span<const Point> vertices, std::span<Triangle> fan);

}  // namespace facewright
