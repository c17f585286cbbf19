// The sections of a hard shell, in a table with columns section, x, y and z.
#pragma once

#include <filesystem>
#include <vector>

#include "facewright/io.hpp"
#include "facewright/plug.hpp"

namespace facewright::io {

/// Lowest first, each at the mean z of its rows, and without repeated points. Throws InputError.
std::vector<ShellSection> read_shell_sections(const std::filesystem::path& file, const ReadOptions& options);

}  // namespace facewright::io
