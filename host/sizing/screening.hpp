// Lays the cohort's seal lines on one another, and finds those that are unlike the rest.
#pragma once

#include "host/sizing/cohort.hpp"

namespace facewright {

/// Marks gross outliers, and leaves each of the cohort's curves aligned to the mean of the others.
void screen_and_align(Cohort& cohort);

}  // namespace facewright
