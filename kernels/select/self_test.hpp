// A small known case that a device must solve before it is trusted.
#pragma once

#include "facewright/executor.hpp"

namespace facewright::kernels {

/// Throws DeviceError if the answer is wrong.
void self_test(const Executor& executor);

}  // namespace facewright::kernels
