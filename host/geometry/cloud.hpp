// A surface through a bare cloud of points.
#pragma once

#include <span>

#include "facewright/mesh.hpp"

namespace facewright {

/// Averages the points within cubes of side `spacing`, and joins each to its Delaunay neighbours in its tangent plane.
/// Stray points are joined to none, and gaps wider than `longest_edge` stay holes. Triangles may overlap, and wind
/// either way.
Mesh triangulate_cloud(std::span<const Point> cloud, double spacing, double longest_edge);

}  // namespace facewright
