// Small sizing jobs, and their comparison.
#pragma once

#include "facewright/sizing.hpp"
#include "facewright/synthesis.hpp"

namespace facewright::test {

Population simulated(const SynthesisOptions& options);
SealArea area_of(const Population& population, const Face& face);

/// Three sizes from eight restarts, and two folds unless others are set: quick enough for an emulated GPU.
SizingOptions quick(SizingOptions options = {});

/// The same people in the same sizes, and every number within `tolerance` (relative, for eigenvalues and objectives).
void expect_same_sizing(const Sizing& found, const Sizing& expected, double tolerance);

}  // namespace facewright::test
