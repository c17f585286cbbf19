#include "facewright/executor.hpp"

#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {

void kernels::throw_unscheduled(const Task& task) {
  throw DeviceError("this device has no schedule for task " + std::to_string(task.index()));
}

Executor::Executor(std::shared_ptr<kernels::Backend> backend, const ExecutorOptions& options)
    : backend_(std::move(backend)), on_progress_(options.on_progress), stop_(options.stop) {}

Device Executor::device() const { return backend_->device(); }
std::string Executor::description() const { return backend_->description(); }
std::size_t Executor::working_memory() const { return backend_->working_memory(); }
Traffic Executor::traffic() const { return backend_->traffic(); }
void Executor::synchronise() const { backend_->synchronise(); }
const kernels::Workers& Executor::workers() const { return backend_->workers(); }

void Executor::report(const Progress& progress) const {
  if (stop_.stop_requested()) throw Cancelled();
  if (on_progress_) on_progress_(progress);
}

std::string_view name(Device device) {
  switch (device) {
    case Device::automatic: return "auto";
    case Device::cpu: return "cpu";
    case Device::cuda: return "cuda";
  }
  return "";
}

std::string_view name(InstructionSet instructions) {
  switch (instructions) {
    case InstructionSet::baseline: return "baseline";
    case InstructionSet::avx2: return "avx2";
    case InstructionSet::avx512: return "avx512";
    case InstructionSet::best: return "best";
  }
  return "";
}

}  // namespace facewright
