// Made-up meshes, and files of them.
#pragma once

#include <functional>
#include <string>

#include "facewright/mesh.hpp"

namespace facewright::test {

/// The points at(i, j) for i in [0, rows) and j in [0, columns), with two triangles to each cell.
Mesh grid_mesh(int rows, int columns, const std::function<Point(int, int)>& at);

enum class MeshEncoding { ply_text, ply_little, ply_big, obj, obj_backwards, stl_text, stl_binary, off, xyz };

/// Binary encodings hold floats, and text holds every digit.
std::string encoded(const Mesh& mesh, MeshEncoding encoding);

}  // namespace facewright::test
