// Forms that are mirror images of the rest of their sample.
#pragma once

#include <vector>

#include "facewright/forms.hpp"

namespace facewright::jobs {

void mirror_form(std::span<double> coordinates, int dimensions);

/// Flags the fewer of the two hands. On a tie, those that fit `tie_breaker` stay.
std::vector<bool> find_mirrored_forms(const Executor& executor, const Forms& forms,
                                      std::span<const double> tie_breaker);

}  // namespace facewright::jobs
