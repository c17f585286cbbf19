// Cross-validation: how a system would fit people who had no say in it.
#pragma once

#include "host/sizing/issuing.hpp"

namespace facewright {

/// For each row, its size in a system like this one that was made without its fold. The features are not refitted.
/// Empty if there are no folds, or if one leaves too few faces to make that many sizes.
Choices hold_out(Cohort& cohort, const Features& features, const SizingSystem& system);

}  // namespace facewright
