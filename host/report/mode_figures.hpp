// Spectra, and surfaces as heat maps.
#pragma once

#include <span>
#include <string>

#include "facewright/density.hpp"
#include "host/report/page.hpp"
#include "host/report/plot.hpp"

namespace facewright::report {

/// Magnitudes against the modes' numbers, of which the first is `first_mode`.
Html spectrum_plot(std::span<const double> eigenvalues, Index first_mode, Frame frame);

/// Such as "Mode 3 λ = −0.52", for a panel.
Html mode_title(Index mode, double eigenvalue);

enum class Viewpoint {
  map,    ///< x runs right, and y up
  front,  ///< Of a prepared face
};

/// Maps of values at scattered points.
class PointMaps {
 public:
  PointMaps(std::span<const Point> points, Viewpoint viewpoint, std::string_view unit = " (mm)");

  /// `dots` are marked on top.
  Html draw(std::span<const double> values, const ColourScale& scale, std::string title, double side,
            std::span<const Point> dots = {}) const;

 private:
  Viewpoint viewpoint_;
  std::string unit_;
  Raster raster_;
};

/// A surface at scan density: its heights and residuals, its spectrum, and the modes at both ends.
void add_surface_figures(Page& page, const SurfaceModes& surface, Viewpoint viewpoint,
                         std::string_view trend = "quadratic");

}  // namespace facewright::report
