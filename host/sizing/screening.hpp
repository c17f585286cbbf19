// Keeps gross outliers from having a say, and brings the faces into one frame.
#pragma once

#include "host/sizing/cohort.hpp"

namespace facewright {

/// Marks the outliers, and sets up Cohort::aligned.
Screen screen_and_align(Cohort& cohort);

/// Marks those that an earlier screening would have. Cohort::training is left as it was.
void apply_screen(Cohort& cohort, const Screen& screen);

}  // namespace facewright
