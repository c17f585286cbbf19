// Chooses and opens the device behind an Executor.
#include "facewright/error.hpp"
#include "facewright/executor.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/runtime/open_gpu.hpp"
#include "kernels/select/self_test.hpp"

namespace facewright {
namespace {

// Starting CUDA, cuBLAS and cuSOLVER takes about as long as one core takes to size this many faces.
constexpr Index faces_per_thread_in_a_start_up = 15'000;

std::shared_ptr<kernels::Backend> open_tested_gpu(const ExecutorOptions& options) {
  auto backend = kernels::open_gpu(options);
  kernels::self_test(Executor(backend, {}));
  return backend;
}

}  // namespace

Executor::Executor(const ExecutorOptions& options) : Executor(kernels::make_cpu_backend(options), options) {
  if (options.device == Device::cuda) {
    backend_ = open_tested_gpu(options);
  } else if (options.device == Device::automatic &&
             options.expected_faces >= faces_per_thread_in_a_start_up * workers().threads()) {
    try {
      backend_ = open_tested_gpu(options);
    } catch (const kernels::NoDevice&) {
      return;  // A machine without a GPU needs no telling
    } catch (const DeviceError& error) {
      fallback_reason_ = error.what();
    }
  }
}

Executor Executor::one_thread() const {
  return Executor({.device = Device::cpu, .threads = 1, .instructions = backend_->instructions(), .stop = stop_});
}

std::vector<DeviceReport> probe_devices() {
  std::vector<DeviceReport> reports;
  for (const Device device : {Device::cpu, Device::cuda}) {
    try {
      const Executor executor({.device = device});
      kernels::self_test(executor);
      reports.push_back({device, true, executor.description()});
    } catch (const DeviceError& error) {
      reports.push_back({device, false, error.what()});
    }
  }
  return reports;
}

}  // namespace facewright
