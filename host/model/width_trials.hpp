// Leave-one-out cross-validation of the kernel's width.
#pragma once

#include "host/model/age_smoother.hpp"

namespace facewright::model {

/// At round widths, from a fiftieth of the span of the ages to twice it. Groups with a fault are left out.
std::vector<WidthTrial> try_widths(const Executor& executor, std::span<const AgeGroup> groups, AgeKernel kernel,
                                   double span);

}  // namespace facewright::model
