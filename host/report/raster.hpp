// Values on a grid, for heat maps.
#pragma once

#include <span>
#include <vector>

#include "host/report/axis.hpp"
#include "host/report/palette.hpp"

namespace facewright::report {

struct Xy {
  double x, y;
};

/// Equal cells that fill a rectangle, row by row from its low corner.
struct Grid {
  Interval x, y;
  int columns = 1, rows = 1;

  /// Square cells over the points and a margin round them, with this many along the longer side.
  static Grid over(std::span<const Xy> points, double margin, int cells);

  int size() const { return columns * rows; }
  Xy centre(int cell) const;
};

/// Each cell of a grid shows one of a list of values, or nothing. One raster serves many lists.
struct Raster {
  static constexpr int blank = -1;

  Grid grid;
  std::vector<int> sources;  ///< Each cell's place in the list
};

/// The cells within a closed line, numbered in order.
Raster raster_within(std::span<const Xy> outline, int cells);
/// Each cell shows the nearest point, unless it is well outside them.
Raster raster_of_nearest(std::span<const Xy> points, int cells);

struct ColourScale {
  Ramp ramp;
  Interval range;

  static ColourScale spanning(std::span<const double> values);
  /// Diverging, with zero in its middle.
  static ColourScale about_zero(std::span<const double> values);
};

/// SVG paths in which a cell is one unit square. Colours come in bands, whose edges read as contours.
Html cell_paths(const Raster& raster, std::span<const double> values, const ColourScale& scale);

}  // namespace facewright::report
