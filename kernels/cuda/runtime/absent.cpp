// Stands in for the GPU in a build that had no CUDA toolkit.
#include "kernels/cuda/runtime/open_gpu.hpp"

namespace facewright::kernels {

std::shared_ptr<Backend> open_gpu(const ExecutorOptions& /*options*/) {
  throw NoDevice("this copy of Facewright was built without the CUDA toolkit");
}

}  // namespace facewright::kernels
