// The GPU's back end: its memory, the copies to and from it, and the tasks that libraries do.
#pragma once

#include <memory>

#include "kernels/core/backend.hpp"
#include "kernels/cuda/driver.hpp"

namespace facewright::kernels {

class Gpu final : public Backend {
 public:
  /// Runs a task with this project's own kernels: schedules/dispatch.cu, built by nvcc or for the emulator.
  using Kernels = void(Gpu&, const Task&);

  /// Memory for one task. It may go as soon as the task's last kernel is queued.
  struct Releaser {
    Gpu* gpu;
    void operator()(void* memory) const noexcept { gpu->release(memory); }
  };
  template <class T>
  using Scratch = std::unique_ptr<T, Releaser>;

  Gpu(std::unique_ptr<Driver> driver, Kernels* kernels, const ExecutorOptions& options);

  Device device() const override { return Device::cuda; }
  std::string description() const override { return driver_->limits().name; }
  std::size_t working_memory() const override { return working_memory_; }
  std::size_t memory_limit() const override { return working_memory_; }
  Index chunk_faces() const override { return Index{512} * driver_->limits().multiprocessors; }
  Traffic traffic() const override { return traffic_; }

  void* allocate(std::size_t bytes) override { return driver_->allocate(bytes, Stream::compute); }
  void release(void* memory) noexcept override { driver_->release(memory); }
  void* upload(std::span<const Bytes> pieces) override;
  void download(const void* source, void* host, std::size_t bytes) override;

  void run(const Task& task) override;
  void synchronise() override { driver_->synchronise(); }

  Driver& driver() { return *driver_; }
  template <class T>
  Scratch<T> scratch(Index count) {
    return {static_cast<T*>(allocate(count * sizeof(T))), {this}};
  }
  /// How many of `wanted` items one task may hold scratch for at once. At least one.
  Index scratch_items(Index wanted, std::size_t bytes_each) const;

 private:
  int next_slot();

  std::unique_ptr<Driver> driver_;
  Kernels* kernels_;
  std::size_t working_memory_;
  Traffic traffic_;
  int slot_ = 0;
};

}  // namespace facewright::kernels
