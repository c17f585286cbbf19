// The last steps of sizing and of assigning.
#pragma once

#include "host/sizing/issuing.hpp"

namespace facewright {

/// If the survey has fit tests, estimates the tolerance, which then stands unless the user gave one.
void learn_from_fit_tests(Cohort& cohort, View<const double> features, Sizing& sizing);

/// Issues the system's sizes, and fills in all that follows from that. `held_out` may be empty.
void appraise(Cohort& cohort, View<const double> features, const Choices& held_out, Sizing& sizing);

}  // namespace facewright
