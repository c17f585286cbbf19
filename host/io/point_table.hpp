// Reads a table of x, y and a value as one surface, or of x and y as places.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "facewright/io.hpp"

namespace facewright::io {

struct PointRequest {
  std::vector<std::string> columns;  ///< Those of x and y, and of the value unless they are just places
  Index most_points = 0;
  std::string remedy;      ///< For a table that has more
  bool may_clash = false;  ///< Whether one site may have two values
  bool blank_is_missing = false;
  bool logarithm = false;  ///< Of the value
};

struct PointTable {
  std::vector<Point> points;       ///< In the file's order, and scaled from its units to mm
  std::vector<std::string> notes;  ///< On the rows that were left out
};

/// Rows of totals are left out. So are points with a missing value, and their repeats merge; places all stay.
/// Throws InputError, with the line, for a bad row or a clash; and as soon as there are too many points.
PointTable read_point_table(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options,
                            const PointRequest& request);

}  // namespace facewright::io
