// Judges solids by brute force, with none of the product's geometry.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "facewright/mesh.hpp"

namespace facewright::test {

/// Empty if the mesh is one closed, manifold, outward-facing surface with no handles, flat triangles or crossings.
std::string solid_fault(const Mesh& mesh);
bool crosses_itself(const Mesh& mesh);
double volume_of(const Mesh& mesh);

/// The least distance from any of the points to the triangles.
double least_distance(std::span<const Point> points, const Mesh& mesh);
double distance_to_polygon(Point point, std::span<const Point> corners);

/// Where a line along z meets the mesh, lowest first.
std::vector<double> heights_over(const Mesh& mesh, double x, double y);

/// The z of a triangle's unit normal.
double upwardness(const Mesh& mesh, Triangle triangle);

/// The pieces that closed lines of edges cut a mesh into, each with only its own vertices.
std::vector<Mesh> cut_along(const Mesh& mesh, const std::vector<std::vector<Point>>& loops);

}  // namespace facewright::test
