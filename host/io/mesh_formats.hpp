// A reader for each format of mesh. Each leaves the file's units as they are.
#pragma once

#include <filesystem>

#include "facewright/scan_io.hpp"
#include "host/io/file.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {

MeshFile read_ply(const kernels::Workers& workers, const InputFile& file);
MeshFile read_obj(const kernels::Workers& workers, const InputFile& file);
MeshFile read_stl(const kernels::Workers& workers, const InputFile& file);
MeshFile read_off(const kernels::Workers& workers, const InputFile& file);
MeshFile read_xyz(const kernels::Workers& workers, const InputFile& file);

/// By its extension.
bool is_mesh_file(const std::filesystem::path& path);

}  // namespace facewright::io
