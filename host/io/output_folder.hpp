// A folder whose results change all together, or not at all.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"

namespace facewright::io {

/// What a job will put in its folder, apart from summary.json. A file may lie one folder down, as "plugs/size-1.stl"
/// does.
struct Manifest {
  std::string job;
  std::vector<std::string> files;
};

/// Unset if the folder has no summary that Facewright wrote. Its names may have been edited, and may lead anywhere.
std::optional<Manifest> manifest_of(const std::filesystem::path& folder);

/// Files are written in a hidden folder inside it. Unless `commit` succeeds, earlier results stay as they were.
/// summary.json holds the manifest, and only the files that it lists are ever replaced or removed.
class OutputFolder {
 public:
  /// Creates and locks the folder, so that any fault is found before the computing. Throws OptionError if the results
  /// would replace `input`, a user's file or another job's results; and OutputError if it is unwritable or in use.
  OutputFolder(std::filesystem::path folder, Manifest manifest, std::filesystem::path input = {});
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Each file of the manifest must be created, and closed, before `commit`.
  OutputFile create(std::string_view name) const;

  /// Creates a file whose name only the computing could tell, and adds it to the manifest.
  OutputFile add(const std::string& name);
  /// Throws OptionError if a result of this name would replace anything but an earlier result.
  void require_free(const std::string& name) const;

  /// Throws OptionError if the results would replace or remove this further input.
  void protect(const std::filesystem::path& input) const;

  /// On the results' own disk, and cleared with the staging.
  const std::filesystem::path& scratch() const { return staging_; }

  /// Adds the manifest to the summary, and puts the new results in place of all the earlier ones.
  /// Returns the text of summary.json.
  std::string commit(nlohmann::ordered_json summary);

 private:
  void lock();
  std::optional<Manifest> read_manifest(const std::filesystem::path& from) const;
  bool stays_inside(const std::string& name) const;
  void find_earlier_results();
  void move(const std::string& name, const std::filesystem::path& from, const std::filesystem::path& to) const;
  void undo_commit() const;
  void clear_staging() const;

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::filesystem::path incoming_;  ///< In staging: the new results
  std::filesystem::path outgoing_;  ///< In staging: the earlier results, during a commit
  Manifest manifest_;
  std::filesystem::path input_;
  std::vector<std::string> earlier_results_;
  bool created_folder_ = false;
  Descriptor lock_;
};

/// Bytes that are not UTF-8, as a path may hold, become U+FFFD. An indent of -1 puts all on one line.
std::string json_text(const nlohmann::ordered_json& json, int indent = 2);

}  // namespace facewright::io
