// Which files a population's path stands for.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "host/io/digitiser.hpp"

namespace facewright::io {

struct PopulationFile {
  std::filesystem::path path;
  Index bytes = 0;
  std::optional<DigitiserFile> digitised;  ///< Unset for a table
};

/// A folder's files in order of name, without hidden files and spreadsheets' lock files. Throws InputError.
std::vector<std::filesystem::path> visible_files(const std::filesystem::path& folder);

/// The path itself, or a folder's tables and then its digitiser's files, in an order that is the same on every system.
/// Throws InputError if there are none.
std::vector<PopulationFile> list_population_files(const std::filesystem::path& path);

}  // namespace facewright::io
