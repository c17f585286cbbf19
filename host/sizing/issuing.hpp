// From the winning clusters to numbered sizes, and a size for each person.
#pragma once

#include "host/sizing/trial.hpp"

namespace facewright {

/// Fills in the sizes, the model, the faces and their memberships.
void issue_sizes(Cohort& cohort, Trial winner, Sizing& sizing);

/// Closes up a table that has a row for each of the cohort's.
Matrix without_rejected(const Cohort& cohort, Matrix table);

}  // namespace facewright
