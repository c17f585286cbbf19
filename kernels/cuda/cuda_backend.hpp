#pragma once

#include <memory>

#include "kernels/core/backend.hpp"
#include "kernels/cuda/driver.hpp"

namespace facewright::kernels {

std::shared_ptr<Backend> make_cuda_backend(std::unique_ptr<Driver> driver, const ExecutorOptions& options);

}  // namespace facewright::kernels
