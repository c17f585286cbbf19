// One face through every step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facewright/kriging.hpp"
#include "facewright/population.hpp"
#include "facewright/preparation.hpp"

namespace facewright {

struct InspectionOptions {
  std::optional<std::string> face;  ///< Unset: the population's first
  PreparationOptions preparation;
  std::optional<Ranges> ranges;  ///< Unset: those fitted to this face
};

/// An experimental variogram of the pairs that lie within a window of directions.
struct DirectionalVariogram {
  double direction = 0;            ///< Degrees from x towards y
  double window = 0;               ///< Its whole width in degrees
  std::vector<VariogramBin> bins;  ///< Bin k holds distances from k to k + 1 mm
};

struct Inspection {
  std::string face;
  Repairs repairs;
  Measures measures{};
  Ranges ranges;  ///< Those behind `energy` and `eigenvalues`

  SealArea smoothed;  ///< In the digitiser's frame, in tracing order
  SealArea oriented;  ///< Clockwise from the bridge
  SealArea sparsed;
  std::vector<double> residuals;  ///< Of `oriented`: its seal line, then its delineators

  std::vector<DirectionalVariogram> variograms;  ///< The 90° windows about x and y, then the rose's nine of 20°
  Matrix energy;                                 ///< Of `sparsed`, in full
  std::vector<double> eigenvalues;               ///< Its non-zero ones, largest magnitude first
  Matrix eigenvectors;                           ///< A row each
};

/// Throws InputError if the face is missing or cannot be prepared.
Inspection inspect_face(const Executor& executor, const Population& population, const InspectionOptions& options = {});

}  // namespace facewright
