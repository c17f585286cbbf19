// The surface through a face's sparsed points, taken apart into its trend, its regression plane and its bending modes.
#pragma once

#include <span>
#include <vector>

#include "facewright/inspection.hpp"

namespace facewright {

/// The parts' heights at some places, in mm.
struct KrigedParts {
  std::vector<double> trend;  ///< Fitted to the unsparsed points
  std::vector<double> plane;
  Matrix modes;  ///< A row for each of Inspection::eigenvalues

  std::vector<double> all_modes() const;
  /// The kriged face, which passes through every sparsed point.
  std::vector<double> sum() const;
};

/// Only x and y of the places are read.
KrigedParts krige_face(const Inspection& face, std::span<const Point> places);

}  // namespace facewright
