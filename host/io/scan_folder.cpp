#include "host/io/scan_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "facewright/error.hpp"
#include "host/io/landmark_formats.hpp"
#include "host/io/mesh_formats.hpp"
#include "host/io/population_files.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"
#include "host/seal/face_surface.hpp"

namespace facewright::io {
namespace {

namespace fs = std::filesystem;

bool holds_face_landmarks(const fs::path& file) try {
  match_landmarks(read_landmarks(file).front().landmarks);
  return true;
} catch (const InputError&) {
  return false;
}

void require_only_file(std::span<const fs::path> files, std::string_view kind, std::string_view if_none) {
  if (files.empty()) throw InputError(std::string(if_none));
  if (files.size() == 1) return;
  throw InputError(fmt::format("both {} and {} hold its {}; move one away", excerpt(files[0].filename().string()),
                               excerpt(files[1].filename().string()), kind));
}

/// From a file of several specimens, the one with this ID.
LandmarkSet landmarks_of(const ScanFiles& files, const ReadOptions& options) {
  if (!is_utf8(files.id)) throw InputError("the file's name is not UTF-8");
  require_only_file(files.meshes, "scan", "it has landmarks, but no .ply, .obj, .stl, .off or .xyz of the same name");
  require_only_file(files.landmarks, "landmarks",
                    "it has no landmarks: no .csv, .fcsv, .mrk.json, .pp or .tps of the same name");
  const fs::path& file = files.landmarks.front();
  const std::vector<LandmarkSet> sets = read_landmarks(file, options);
  const auto own = sets.size() == 1 ? sets.begin() : std::ranges::find(sets, files.id, &LandmarkSet::id);
  if (own == sets.end()) throw InputError(fmt::format("none of the specimens in {} has its ID", file.string()));
  if (own->dimensions != 3) throw InputError(fmt::format("the landmarks in {} are 2D", file.string()));
  return *own;
}

FaceLandmarks landmarks_of_face(const LandmarkSet& set, const ReadOptions& options) {
  const FaceLandmarks landmarks = match_landmarks(set.landmarks);
  const double height = seal::face_height(landmarks);
  if (height < seal::least_face_height || height > seal::greatest_face_height) {
    throw InputError(fmt::format("{}; {}", seal::describe_impossible_height(height),
                                 suggest_units(height, seal::usual_face_height, options.units)));
  }
  return landmarks;
}

}  // namespace

bool holds_scans(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error) ? std::ranges::any_of(visible_files(path), is_mesh_file) : is_mesh_file(path);
}

ScanFolder list_scans(const kernels::Workers& workers, const fs::path& path, const fs::path& line_file) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  if (!is_folder) InputFile{path};
  if (!holds_scans(path))
    throw InputError(fmt::format("{} holds no scans: .ply, .obj, .stl, .off or .xyz", path.string()));

  ScanFolder folder;
  std::map<std::string, ScanFiles> by_id;
  for (const fs::path& file : visible_files(is_folder ? path : path.has_parent_path() ? path.parent_path() : ".")) {
    if (is_subjects_table(file)) {
      folder.subjects = file;
    } else if (const auto id = landmark_file_id(file)) {
      by_id[*id].landmarks.push_back(file);
    } else if (is_mesh_file(file) && (is_folder || file.filename() == path.filename())) {
      by_id[file.stem().string()].meshes.push_back(file);
    }
  }
  std::set<std::string> excluded;
  if (is_folder && !folder.subjects.empty()) excluded = exclusions(read_subjects(workers, folder.subjects));

  for (auto& [id, files] : by_id) {
    files.id = id;
    const auto is_line_file = [&](const fs::path& file) { return fs::equivalent(file, line_file, error); };
    if (files.landmarks.size() > 1 || files.meshes.empty()) std::erase_if(files.landmarks, is_line_file);
    if (files.meshes.empty() && !(is_folder && std::ranges::any_of(files.landmarks, holds_face_landmarks))) continue;
    files.excluded = excluded.erase(id) > 0;
    folder.scans.push_back(std::move(files));
  }
  folder.unknown_exclusions.assign(excluded.begin(), excluded.end());
  return folder;
}

Scan read_scan_landmarks(const ScanFiles& files, const ReadOptions& options) {
  const LandmarkSet set = landmarks_of(files, options);
  return {{}, landmarks_of_face(set, options), uses_nasion(set.landmarks)};
}

Scan read_scan(const Executor& executor, const ScanFiles& files, const ReadOptions& options) {
  const LandmarkSet set = landmarks_of(files, options);
  Scan scan{read_mesh(executor, files.meshes.front(), options.units)};
  scan.landmarks = landmarks_of_face(in_space_of_mesh(set, scan.file.space), options);
  scan.uses_nasion = uses_nasion(set.landmarks);
  return scan;
}

}  // namespace facewright::io
