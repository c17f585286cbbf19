#include "tests/emulator/emulated_gpu.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/gpu.hpp"
#include "tests/emulator/device_memory.hpp"

namespace facewright {
namespace kernels::emulated {
Gpu::Kernels run_kernels;
}

namespace emulator {
namespace {

using namespace kernels;

template <class T>
T& entry(const Gemm::Operand<T>& matrix, Index batch, Index row, Index column) {
  if (matrix.transposed) std::swap(row, column);
  return matrix.first[batch * matrix.batch_stride + row + column * matrix.leading];
}

/// Copies happen as late as their streams allow, so that code which does not wait for one reads NaN.
class EmulatedDriver final : public Driver {
 public:
  explicit EmulatedDriver(const Hardware& hardware)
      : limits_{"emulated GPU", hardware.memory, hardware.shared_memory, 2},
        order_(hardware.order),
        memory_(hardware.memory) {}

  const DeviceLimits& limits() const override { return limits_; }
  void* allocate(std::size_t bytes, Stream /*stream*/) override { return memory_.allocate(bytes); }
  void release(void* memory) noexcept override { memory_.release(memory); }

  std::span<std::byte> await_staging(int index) override {
    Slot& slot = slots_.at(index);
    finish_upload(slot);
    std::ranges::copy(std::exchange(slot.coming_down, {}), slot.bytes.begin());
    return slot.bytes;
  }

  void copy_up(int slot, void* destination, std::size_t bytes) override {
    slots_.at(slot).going_up = {static_cast<std::byte*>(destination), bytes};
  }

  void copy_down(int slot, const void* source, std::size_t bytes) override {
    const DeviceMemory::Access access(memory_, {source});
    const auto* const first = static_cast<const std::byte*>(source);
    slots_.at(slot).coming_down.assign(first, first + bytes);
  }

  void join_uploads() override {
    for (Slot& slot : slots_) finish_upload(slot);
  }
  void synchronise() override {}

  void launch(const Launch& launch) override {
    constexpr unsigned most_blocks = 0x7fffffff, most_threads = 1024, most_argument_bytes = 4096;
    if (launch.blocks == 0 || launch.blocks > most_blocks || launch.threads == 0 || launch.threads > most_threads ||
        launch.threads % 32 != 0 || launch.shared_bytes > limits_.shared_memory ||
        launch.argument_bytes > most_argument_bytes) {
      throw Fault("a launch is outside CUDA's limits, or is not of whole warps");
    }
    const DeviceMemory::Access access(memory_, pointers_in(launch.argument, launch.argument_bytes));
    run_grid(launch, order_);
  }

  void run(const Gemm& product) override {
    const auto& [m, n, k, batches, alpha, beta, a, b, c] = product;
    const bool overlaps_itself = batches > 1 && c.batch_stride < Index{n - 1} * c.leading + m;
    if (std::min({m, n, k, batches}) < 1 || a.leading < (a.transposed ? k : m) || b.leading < (b.transposed ? n : k) ||
        c.leading < m || c.transposed || overlaps_itself) {
      throw Fault("a product is misshapen");
    }
    const DeviceMemory::Access access(memory_, {a.first, b.first, c.first});
    for (Index column = 0; column < Index{n} * batches; ++column) {
      const Index batch = column / n, j = column % n;
      double* const sums = &entry(c, batch, 0, j);
      for (Index i = 0; i < m; ++i) sums[i] = beta == 0 ? 0 : beta * sums[i];
      for (Index l = 0; l < k; ++l) {
        const double factor = alpha * entry(b, batch, l, j);
        const double* const terms = &entry(a, batch, 0, l);
        const Index step = a.transposed ? a.leading : 1;
        for (Index i = 0; i < m; ++i) sums[i] += terms[i * step] * factor;
      }
    }
  }

  void run(const EigenvaluesTask& task) override { run_on_cpu(task, {task.matrix.data, task.values}); }
  void run(const SymmetricEigenTask& task) override { run_on_cpu(task, {task.matrix, task.values}); }
  void run(const SortTask& task) override { run_on_cpu(task, {task.values}); }
  void run(const SumOfSquaresTask& task) override { run_on_cpu(task, {task.values}); }
  void run(const LargestRowTask& task) override { run_on_cpu(task, {task.column, task.selection}); }

 private:
  struct Slot {
    // Small and odd, so that most copies go in pieces that split their numbers.
    std::array<std::byte, 20'011> bytes{};
    std::span<std::byte> going_up;
    std::vector<std::byte> coming_down;
  };

  void finish_upload(Slot& slot) {
    const std::span<std::byte> destination = std::exchange(slot.going_up, {});
    const DeviceMemory::Access access(memory_, {destination.data()});
    std::copy_n(slot.bytes.begin(), destination.size(), destination.begin());
  }

  void run_on_cpu(const Task& task, const std::vector<const void*>& pointers) {
    const DeviceMemory::Access access(memory_, pointers);
    cpu_->run(task);
  }

  DeviceLimits limits_;
  ThreadOrder order_;
  DeviceMemory memory_;
  std::array<Slot, staging_slots> slots_;
  std::shared_ptr<Backend> cpu_ = make_cpu_backend({.threads = 1});
};

}  // namespace

Executor emulated_gpu(const ExecutorOptions& options, const Hardware& hardware) {
  return {std::make_shared<Gpu>(std::make_unique<EmulatedDriver>(hardware), emulated::run_kernels, options), options};
}

}  // namespace emulator
}  // namespace facewright
