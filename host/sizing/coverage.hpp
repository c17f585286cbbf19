// Prototypes that fit the most people. Mean forms crowd the middle, and serve the shortest and longest faces badly.
#pragma once

#include "host/sizing/cohort.hpp"

namespace facewright {

/// Moves the forms, which are at fit_points and in the frame of Cohort::aligned.
std::vector<SealArea> cover_most(Cohort& cohort, const Training& training, std::vector<SealArea> forms,
                                 const FitLimits& limits);

}  // namespace facewright
