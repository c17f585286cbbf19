// From rings to triangles, and the proof that they bound a solid.
#pragma once

#include <span>

#include "facewright/mesh.hpp"
#include "host/plug/meridians.hpp"

namespace facewright::plug {

/// Joins each ring to the next. A ring that is one point over and over becomes one vertex, so rings that start and end
/// on the axis give a closed manifold.
Mesh stitch(std::span<const Ring> rings);

/// Whether the face side and the shell, which meet at the outer curve, each cover their directions from the centre
/// just once, with the shell further out in all of them. If so, no two of their triangles cross.
bool bound_a_solid(std::span<const Ring> face_side, std::span<const Ring> shell, Point centre);

double enclosed_volume(const Mesh& mesh);

}  // namespace facewright::plug
