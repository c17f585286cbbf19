#include <algorithm>
#include <array>

#include "host/io/mesh_formats.hpp"
#include "host/io/mesh_pieces.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright {
namespace io {
namespace {

struct MeshFormat {
  std::string_view extension;
  MeshFile (*read)(const kernels::Workers&, const InputFile&);
};

const MeshFormat* mesh_format_of(const std::filesystem::path& path) {
  static constexpr std::array<MeshFormat, 5> formats = {
      {{".ply", read_ply}, {".obj", read_obj}, {".stl", read_stl}, {".off", read_off}, {".xyz", read_xyz}}};
  const auto* found = std::ranges::find(formats, lower_case(path.extension().string()), &MeshFormat::extension);
  return found == formats.end() ? nullptr : found;
}

/// Slicer writes it in a comment, or in an STL's title.
Space declared_space(const InputFile& file) {
  const std::string head = file.text(512);
  if (head.contains("SPACE=RAS")) return Space::ras;
  return head.contains("SPACE=LPS") ? Space::lps : Space::undeclared;
}

}  // namespace

bool is_mesh_file(const std::filesystem::path& path) { return mesh_format_of(path) != nullptr; }

}  // namespace io

MeshFile read_mesh(const Executor& executor, const std::filesystem::path& file, Units units) {
  const io::InputFile input(file);
  const io::MeshFormat* format = io::mesh_format_of(file);
  if (format == nullptr) io::refuse_file(input, "a mesh's name must end in .ply, .obj, .stl, .off or .xyz");
  if (input.size() == 0) io::refuse_file(input, "it is empty");

  MeshFile read = format->read(executor.workers(), input);
  read.space = io::declared_space(input);
  if (const double mm = io::mm_per(units); mm != 1) {
    for (Point& p : read.mesh.vertices) p = {mm * p.x, mm * p.y, mm * p.z};
  }
  return read;
}

std::string_view name(Space space) {
  switch (space) {
    case Space::undeclared: return "undeclared";
    case Space::lps: return "LPS";
    case Space::ras: return "RAS";
  }
  return "";
}

}  // namespace facewright
