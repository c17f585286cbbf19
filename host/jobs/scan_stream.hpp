// Takes scans through one at a time on each thread, so that memory does not grow with their number.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "facewright/jobs.hpp"
#include "host/io/file.hpp"
#include "host/io/scan_folder.hpp"

namespace facewright::jobs {

/// Enough that threads seldom wait for a batch's last scan. Only lines and small pictures wait for the batch to end.
inline constexpr Index batch_scans_per_thread = 16;

/// A scan while it is in memory.
struct DrawnScan {
  Index scan;  ///< Its place in DrawnScans::reports, where ScanReport::row will give its place in the population
  const std::string& face;
  const Mesh& mesh;            ///< As it was read, in mm. It may be a cloud
  const SealDrawing& drawing;  ///< With the seal area, and the face as clean triangles
  const Executor& executor;    ///< A CPU's, for this thread to use
};

/// Called on worker threads, several at once. An InputError sets that scan aside.
using ScanHook = std::function<void(const DrawnScan&)>;

struct ScanRequest {
  /// Only one scan is drawn: `face`, or if that is unset the first that can be.
  bool just_one = false;
  std::optional<std::string> face;
  ScanHook on_scan;  ///< May be empty
};

struct DrawnScans {
  Population population;
  std::vector<ScanReport> reports;
  std::vector<std::string> notes;
  std::optional<SealOptions> options;  ///< Unset if the lines were traced instead
};

Index count_flagged(std::span<const ScanReport> reports);

/// Writes any contact sheet as it goes. Throws InputError if the template cannot be used, or no scan gets a line.
DrawnScans draw_scans(const Executor& executor, const FolderJob& job, const io::ScanFolder& folder,
                      const ScanRequest& request, std::optional<io::OutputFile> sheet);

}  // namespace facewright::jobs
