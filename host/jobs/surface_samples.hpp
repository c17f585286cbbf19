// Samples each scan's seal area as it streams through.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "facewright/density.hpp"
#include "host/jobs/workload.hpp"

namespace facewright::jobs {

class SurfaceSamples {
 public:
  /// Throws OptionError if a density is asked for, and the job has no scans.
  SurfaceSamples(const FolderJob& job, const PreparationOptions& preparation,
                 const std::optional<DensityOptions>& density);

  /// For the scan stream. Each is empty unless a density was asked for, and borrows this object.
  ScanHook keep_grids();
  ScanHook keep_points();

  /// In the order of the population's faces.
  std::vector<SurfaceGrid> release_grids(const Population& population);
  std::vector<Point> release_points(const std::string& face) { return std::move(points_.at(face)); }

 private:
  std::vector<Point> sample(const DrawnScan& scan) const;

  PreparationOptions preparation_;
  std::optional<DensityOptions> density_;
  std::mutex mutex_;
  std::map<std::string, SurfaceGrid> grids_;
  std::map<std::string, std::vector<Point>> points_;
};

}  // namespace facewright::jobs
