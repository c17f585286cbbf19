// A size for each person, by one route whether the system is new or saved.
#pragma once

#include "host/sizing/system.hpp"

namespace facewright {

using Choices = Array<kernels::Choice>;

/// For rows of seal lines, and the same rows of the system's features.
Buffer<kernels::Choice> choose_sizes(const Executor& executor, const SizingSystem& system,
                                     const kernels::RowSource& curves, View<const double> features);

/// Fills in the faces, their memberships and the sample.
void issue_sizes(Cohort& cohort, View<const double> features, const Buffer<kernels::Choice>& choices,
                 const Choices& on_host, Sizing& sizing);

}  // namespace facewright
