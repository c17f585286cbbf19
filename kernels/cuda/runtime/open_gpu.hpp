#pragma once

#include <memory>

#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"

namespace facewright::kernels {

/// There is no GPU, as opposed to one that does not work.
class NoDevice : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Opens the first visible GPU. Throws NoDevice if there is none, or if this build has no CUDA.
std::shared_ptr<Backend> open_gpu(const ExecutorOptions& options);

}  // namespace facewright::kernels
