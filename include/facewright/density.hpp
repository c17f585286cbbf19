// Surfaces at scan density: sampling a scan's seal area, and taking a surface from its points to its modes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "facewright/mesh.hpp"
#include "facewright/modes.hpp"
#include "facewright/preparation.hpp"

namespace facewright {

struct ModeCount {
  int each_end = 5;
  bool all = false;  ///< The whole spectrum instead, without vectors
};

struct DensityOptions {
  double step = 2;  ///< Of the grid, in mm
  ModeCount count;
};

/// Each throws OptionError for an option that is out of range.
void validate(const ModeCount& count);
void validate(const DensityOptions& options);

/// max_spectrum_points for the whole spectrum, and otherwise max_mode_points.
Index most_points(const ModeCount& count);

struct SurfaceModes {
  std::vector<Point> points;
  Residuals residuals;
  Modes modes;  ///< With their vectors, unless they are the whole spectrum. Its status covers the trend too
};

/// Removes the quadratic trend, and takes the sill from what is left.
SurfaceModes surface_modes(const Executor& executor, std::vector<Point> points, const Ranges& ranges,
                           const ModeCount& count = {});

/// The frontmost surface at each node of an xy grid that lies within the seal line, in the frame of the prepared face.
/// Nodes over a hole are left out. `area` is in the mesh's coordinates. Throws InputError if it cannot be prepared or
/// is mostly holes, and OptionError if it holds more than most_points().
std::vector<Point> sample_seal_area(const Executor& executor, const Mesh& surface, const SealArea& area,
                                    const PreparationOptions& preparation, const DensityOptions& density);

/// All of a sampled surface that its modes depend on. It takes about a kilobyte, so a population's can be kept.
class SurfaceGrid {
 public:
  /// From what sample_seal_area returns. Throws InputError if the surface has no sill.
  SurfaceGrid(std::span<const Point> samples, double step);

  double sill() const { return sill_; }
  /// Their heights are 0.
  std::vector<Point> nodes() const;

 private:
  /// Nodes side by side along x.
  struct Run {
    std::int32_t x, y, length;
  };

  double step_, sill_;
  std::vector<Run> runs_;
};

}  // namespace facewright
