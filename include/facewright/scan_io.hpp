// Scans and their landmarks in files. A file's extension gives its format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/io.hpp"
#include "facewright/landmarks.hpp"
#include "facewright/mesh.hpp"

namespace facewright {

/// The axes that 3D Slicer declares. Each is the other with x and y negated.
enum class Space { undeclared, lps, ras };

struct MeshFile {
  Mesh mesh;
  Index polygons = 0;  ///< Before they were cut into triangles
  Space space = Space::undeclared;
};

/// Reads PLY, OBJ, STL, OFF or XYZ, and converts it from `units` to mm. Vertices keep the file's order; an STL's are
/// welded. Throws InputError.
MeshFile read_mesh(const Executor& executor, const std::filesystem::path& file, Units units = Units::mm);

/// One specimen's points.
struct LandmarkSet {
  std::string id;  ///< Only TPS has one
  std::vector<Landmark> landmarks;
  std::vector<std::vector<Point>> curves;
  int dimensions = 3;  ///< With 2, every z is 0
  Space space = Space::undeclared;
};

/// Reads CSV, Slicer's .fcsv or .mrk.json, MeshLab's .pp, or TPS, and converts it to mm from the unit that it declares,
/// or else from options.units. Only TPS may hold more than one set. Throws InputError.
std::vector<LandmarkSet> read_landmarks(const std::filesystem::path& file, const ReadOptions& options = {});

/// The set on the axes of a mesh. As in Slicer, a mesh that declares none is LPS; a set that declares none stays put.
LandmarkSet in_space_of_mesh(LandmarkSet set, Space mesh_space);

std::string_view name(Space space);

}  // namespace facewright
