#include "host/io/population_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "facewright/error.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

namespace fs = std::filesystem;

/// A file that cannot be measured counts as empty here; opening it will name the cause.
Index size_or_zero(const fs::path& file) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  return error ? 0 : static_cast<Index>(bytes);
}

/// Puts each face's seal file just before its delineators' file, and tells them of each other.
void pair_up(std::vector<DigitiserFile>& files) {
  std::ranges::sort(files, {}, [](const DigitiserFile& file) { return std::tie(file.face, file.part, file.path); });
  for (std::size_t i = 1; i < files.size(); ++i) {
    if (files[i - 1].face == files[i].face && files[i - 1].part == Part::seal && files[i].part == Part::delineator) {
      files[i - 1].has_partner = files[i].has_partner = true;
    }
  }
}

}  // namespace

std::vector<fs::path> visible_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && !name.starts_with("~$") && !entry->is_directory(ignored)) files.push_back(*entry);
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
}

std::vector<PopulationFile> list_population_files(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {{path, size_or_zero(path), std::nullopt}};

  std::vector<PopulationFile> files;
  std::vector<DigitiserFile> digitised;
  for (const fs::path& file : visible_files(path)) {
    if (is_subjects_table(file)) continue;
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".txt") digitised.push_back(name_digitiser_file(file));
    if (extension == ".csv" || extension == ".tsv") files.push_back({file, size_or_zero(file), std::nullopt});
  }
  pair_up(digitised);
  for (const DigitiserFile& file : digitised) files.push_back({file.path, size_or_zero(file.path), file});
  if (files.empty()) throw InputError(fmt::format("{} holds no .csv, .tsv or .txt files, and no scans", path.string()));
  return files;
}

}  // namespace facewright::io
