// Finite elements, by their landmarks.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace facewright::io {

/// A row names an element's corners, by label or else by number from 1, in columns a, b, c and in 3D d. Rows of
/// numbers need no header. Gives places in `labels`. Throws InputError.
std::vector<int> read_element_table(const std::filesystem::path& path, std::span<const std::string> labels,
                                    int dimensions);

}  // namespace facewright::io
