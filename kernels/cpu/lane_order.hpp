// The order in which sets fill SIMD lanes.
#pragma once

#include "kernels/core/tasks.hpp"

namespace facewright::kernels {

/// Lists the sets from the largest down, so that those which share a pack need little padding.
void order_by_size(const Sets& sets, Index* order);

}  // namespace facewright::kernels
