#pragma once

#include <memory>

#include "kernels/core/backend.hpp"

namespace facewright::kernels {

/// Throws DeviceError if the CPU lacks the instruction set that is asked for.
std::shared_ptr<Backend> make_cpu_backend(const ExecutorOptions& options);

}  // namespace facewright::kernels
