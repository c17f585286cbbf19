// Reads a table of x, y and z as one surface.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "facewright/io.hpp"

namespace facewright::io {

struct PointTable {
  std::vector<Point> points;       ///< In mm, in the file's order, each at its own x and y
  std::vector<std::string> notes;  ///< On the rows that were left out
};

/// Rows with a missing value are left out, and repeats merge. Throws InputError, with the line, for a bad row or two
/// heights at one site; and as soon as there are more than `most_points`, with `remedy`.
PointTable read_point_table(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options,
                            Index most_points, std::string_view remedy);

}  // namespace facewright::io
