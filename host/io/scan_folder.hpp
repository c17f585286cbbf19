// Which scans a path stands for, and their landmarks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "facewright/scan_io.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {

/// The files that share an ID. There should be one of each kind.
struct ScanFiles {
  std::string id;
  std::vector<std::filesystem::path> meshes, landmarks;
  bool excluded = false;
};

struct ScanFolder {
  std::vector<ScanFiles> scans;                 ///< In order of ID
  std::filesystem::path subjects;               ///< Empty if there is no subjects.csv
  std::vector<std::string> unknown_exclusions;  ///< IDs that it excludes, but no scan has
};

/// Whether it is a mesh, or a folder with one.
bool holds_scans(const std::filesystem::path& path);

/// A folder's scans, or just one mesh with the landmarks beside it. Landmarks with no mesh are listed too, so that a
/// lost scan is noticed. `line_file` holds a template, and counts as landmarks only for a scan that has no others.
/// Throws InputError if there is no scan.
ScanFolder list_scans(const kernels::Workers& workers, const std::filesystem::path& path,
                      const std::filesystem::path& line_file = {});

struct Scan {
  MeshFile file;
  FaceLandmarks landmarks;  ///< On the mesh's axes
  bool uses_nasion = false;
};

/// On their own axes, and with no mesh. Throws InputError.
Scan read_scan_landmarks(const ScanFiles& files, const ReadOptions& options);

/// Throws InputError.
Scan read_scan(const Executor& executor, const ScanFiles& files, const ReadOptions& options);

}  // namespace facewright::io
