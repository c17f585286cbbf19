// Populations in files.
#pragma once

#include <filesystem>
#include <string_view>

#include "facewright/executor.hpp"
#include "facewright/population.hpp"

namespace facewright {

enum class Units { mm, cm, m, in };

struct ReadOptions {
  Units units = Units::mm;  ///< Of the file; points are converted to mm
};

/// Reads a CSV with columns face,part,x,y,z, or a folder of such files or of the digitiser's bare x y z files.
/// A face with a bad row goes to Population::rejected. Throws InputError if a file as a whole cannot be used.
Population read_population(const Executor& executor, const std::filesystem::path& path,
                           const ReadOptions& options = {});

/// Writes a CSV with columns face,part,x,y,z. An earlier file is replaced only once the new one is whole.
void write_population(const Executor& executor, const Population& population, const std::filesystem::path& file);

std::string_view name(Units units);

}  // namespace facewright
