// From each person's fit to the figures for everyone, and for each group.
#pragma once

#include "host/sizing/issuing.hpp"

namespace facewright {

/// Over some rows, of which at least one has weight.
FitFigures tally_fit(const Cohort& cohort, std::span<const Index> rows, const Choices& choices,
                     const FitLimits& limits);

/// Fills in `everyone`, `groups`, and each size's count and tariff. `held_out` may be empty.
void tally_groups(const Cohort& cohort, const Choices& choices, const Choices& held_out, Sizing& sizing);

}  // namespace facewright
