// The hollow that takes the nose, lips and chin.
#pragma once

#include <vector>

#include "host/plug/relief.hpp"

namespace facewright::plug {

struct Cavity {
  std::vector<Ring> rings;  ///< From the axis, where a ring is one point over and over, to the rim
  double least_clearance;
};

/// `allowance` is added to the clearance, for skin that is only a guess. Throws InputError if it cannot be cleared.
Cavity hollow_cavity(const Executor& executor, const Meridians& meridians, const Relief& skin, const Ring& rim,
                     double allowance);

}  // namespace facewright::plug
