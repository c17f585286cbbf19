// Solids, surfaces and curves for slicers, viewers and CAD programs, in mm. A title is one line of ASCII.
#pragma once

#include <span>
#include <string_view>

#include "facewright/mesh.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

/// Binary. The title is cut to 80 bytes, and must not start with "solid", by which some readers tell a text file.
void write_stl(OutputFile file, const Mesh& mesh, std::string_view title);

/// A number and a colour for each vertex.
struct VertexPaint {
  std::string_view name;
  std::span<const double> values;
  std::span<const std::uint32_t> colours;  ///< 0xRRGGBB
};

/// Binary, in single precision.
void write_ply(OutputFile file, std::span<const Point> vertices, std::span<const Triangle> triangles,
               std::string_view title, const VertexPaint& paint = {});

struct NamedLoop {
  std::string_view layer;
  std::span<const Point> points;
};

/// Release 12, which every program reads: each loop is a closed 3D polyline, on its own layer.
void write_dxf(OutputFile file, std::span<const NamedLoop> loops, std::string_view title);

/// Whether one of these wrote the file, with a title that starts so.
bool has_title(const InputFile& file, std::string_view start);

}  // namespace facewright::io
