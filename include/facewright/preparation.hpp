// How a traced seal area is cleaned, smoothed, oriented and sparsed.
#pragma once

#include <string>
#include <string_view>

namespace facewright {

/// In both frames z is the axis of least variance and points out of the face, and y is to the person's right.
enum class Orientation {
  midline,  ///< x follows the plane of symmetry to the bridge
  pca,      ///< x is the principal axis nearest to that
};

enum class Sparsing {
  even,       ///< Even steps of arc length from the bridge, so that points correspond between faces
  deviation,  ///< The thesis's way: again and again, delete the point whose removal moves the line least
};

struct PreparationOptions {
  Orientation orientation = Orientation::midline;
  Sparsing sparsing = Sparsing::even;
  int points = 39;      ///< Left on the seal line by sparsing
  bool mirror = false;  ///< Reflect every face, for a digitiser with left-handed axes
};

/// Throws OptionError if an option is out of range.
void validate(const PreparationOptions& options);

/// The number of delineators whose order, and so whose midline, is known.
inline constexpr int standard_delineators = 14;
inline constexpr int min_seal_points = 12;
inline constexpr int max_seal_points = 4000;
inline constexpr int max_delineators = 100;
inline constexpr int min_sparsed_points = 4;
inline constexpr int max_sparsed_points = 256;

/// What preparation did to a trace beyond dropping its closing point.
struct Repairs {
  int repeats = 0;             ///< Points dropped that repeat or retrace earlier ones
  int overshoot = 0;           ///< Points cut because the trace ran past its start
  int slips = 0;               ///< Stylus slips removed
  bool coarse = false;         ///< Too coarse to average: a periodic spline was passed through it
  bool sides_swapped = false;  ///< The right and left delineators were reversed, and were relabelled
};

/// Such as "2 stylus slips removed; right and left swapped". Empty if nothing was repaired.
std::string describe(const Repairs& repairs);

/// A prepared face in five numbers.
struct Measures {
  double length, width;     ///< The seal area's extent along x and y
  double sill;              ///< mm²
  double range_x, range_y;  ///< Fitted to this face alone
};

std::string_view name(Orientation orientation);
std::string_view name(Sparsing sparsing);

}  // namespace facewright
