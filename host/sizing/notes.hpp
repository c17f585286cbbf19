// What a user should be told about a finished sizing.
#pragma once

#include "host/sizing/cohort.hpp"

namespace facewright {

void add_notes(const Cohort& cohort, Sizing& sizing);

}  // namespace facewright
