#include "host/jobs/surface_samples.hpp"

#include "facewright/error.hpp"

namespace facewright::jobs {

SurfaceSamples::SurfaceSamples(const FolderJob& job, const PreparationOptions& preparation,
                               const std::optional<DensityOptions>& density)
    : preparation_(preparation), density_(density) {
  std::error_code ignored;
  if (density && std::filesystem::exists(job.population, ignored) && !io::holds_scans(job.population)) {
    throw OptionError("--density is for scans, and " + job.population.string() + " has none");
  }
}

std::vector<Point> SurfaceSamples::sample(const DrawnScan& scan) const {
  return sample_seal_area(scan.executor, scan.drawing.surface, scan.drawing.area, preparation_, *density_);
}

ScanHook SurfaceSamples::keep_grids() {
  if (!density_) return {};
  return [this](const DrawnScan& scan) {
    SurfaceGrid grid(sample(scan), density_->step);
    const std::lock_guard lock(mutex_);
    grids_.emplace(scan.face, std::move(grid));
  };
}

ScanHook SurfaceSamples::keep_points() {
  if (!density_) return {};
  return [this](const DrawnScan& scan) {
    std::vector<Point> points = sample(scan);
    const std::lock_guard lock(mutex_);
    points_.emplace(scan.face, std::move(points));
  };
}

std::vector<SurfaceGrid> SurfaceSamples::release_grids(const Population& population) {
  if (!density_) return {};
  std::vector<SurfaceGrid> grids;
  grids.reserve(population.faces.size());
  for (const Face& face : population.faces) grids.push_back(std::move(grids_.at(face.id)));
  return grids;
}

}  // namespace facewright::jobs
