// Stands in for the GPU in a build that had no CUDA toolkit.
#include "kernels/cuda/cuda_backend.hpp"

namespace facewright::kernels {
namespace {

[[noreturn]] void refuse() { throw NoDevice("this copy of Facewright was built without the CUDA toolkit"); }

}  // namespace

std::unique_ptr<Driver> open_cuda_driver() { refuse(); }

std::shared_ptr<Backend> make_cuda_backend(std::unique_ptr<Driver> /*driver*/, const ExecutorOptions& /*options*/) {
  refuse();
}

}  // namespace facewright::kernels
