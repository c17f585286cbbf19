// Populations in files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/executor.hpp"
#include "facewright/population.hpp"

namespace facewright {

enum class Units { mm, cm, m, in };

struct ReadOptions {
  Units units = Units::mm;  ///< Of the file; points are converted to mm
  /// Codes that stand for a missing coordinate, as the file writes them, such as "-99".
  std::vector<std::string> missing;
};

/// Reads a CSV with columns face,part,x,y,z, or a folder of such files or of the digitiser's bare x y z files.
/// A face with a bad row or an impossible size goes to Population::rejected. Throws InputError if a table as a whole
/// cannot be used, or if no face is left.
Population read_population(const Executor& executor, const std::filesystem::path& path,
                           const ReadOptions& options = {});

/// Writes a CSV with columns face,part,x,y,z. An earlier file is replaced only once the new one is whole.
void write_population(const Executor& executor, const Population& population, const std::filesystem::path& file);

std::string_view name(Units units);

}  // namespace facewright
