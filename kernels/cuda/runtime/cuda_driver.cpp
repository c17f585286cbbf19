// The seam's real side: CUDA's runtime.
#include <array>
#include <cstdint>
#include <limits>

#include "kernels/cuda/gpu.hpp"
#include "kernels/cuda/runtime/algorithms.hpp"
#include "kernels/cuda/runtime/handles.hpp"
#include "kernels/cuda/runtime/libraries.hpp"
#include "kernels/cuda/runtime/open_gpu.hpp"

namespace facewright::kernels {

namespace nvidia {
Gpu::Kernels run_kernels;
}

namespace {

constexpr std::size_t staging_bytes = std::size_t{16} << 20;
constexpr std::size_t shared_bytes_without_asking = std::size_t{48} << 10;

DeviceLimits find_limits() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  if (driver_version == 0) throw NoDevice("no NVIDIA driver is installed");
  if (error == cudaErrorNoDevice) throw NoDevice("no NVIDIA GPU is visible");
  check(error, "starting up");

  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0), "starting up");
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "starting up");
  return {properties.name, free, properties.sharedMemPerBlockOptin, properties.multiProcessorCount};
}

/// A pool of our own keeps freed memory for the next chunk, and changes no setting that another library sees.
OwnedPool make_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  auto pool = create<OwnedPool>(cudaMemPoolCreate, &properties);
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool.get(), cudaMemPoolAttrReleaseThreshold, &kept), "starting up");
  // Otherwise an upload could be given memory that a kernel is still using, and wait for it.
  int allowed = 0;
  check(cudaMemPoolSetAttribute(pool.get(), cudaMemPoolReuseAllowInternalDependencies, &allowed), "starting up");
  return pool;
}

OwnedStream make_stream() { return create<OwnedStream>(cudaStreamCreateWithFlags, cudaStreamNonBlocking); }
OwnedEvent make_event() { return create<OwnedEvent>(cudaEventCreateWithFlags, cudaEventDisableTiming); }

class CudaDriver final : public Driver {
 public:
  ~CudaDriver() override {
    cudaStreamSynchronize(upload_.get());
    cudaStreamSynchronize(compute_.get());
  }

  const DeviceLimits& limits() const override { return limits_; }

  void* allocate(std::size_t bytes, Stream stream) override {
    void* memory = nullptr;
    const auto attempt = [&] {
      return cudaMallocFromPoolAsync(&memory, bytes, pool_.get(),
                                     (stream == Stream::compute ? compute_ : upload_).get());
    };
    cudaError_t error = attempt();
    if (error == cudaErrorMemoryAllocation) {
      // What has been released may still be waiting for the kernels before it.
      cudaGetLastError();
      synchronise();
      check(cudaMemPoolTrimTo(pool_.get(), 0), "freeing memory");
      error = attempt();
    }
    check(error, "taking memory");
    return memory;
  }

  void release(void* memory) noexcept override { cudaFreeAsync(memory, compute_.get()); }

  std::span<std::byte> await_staging(int slot) override {
    check(cudaEventSynchronize(slots_[slot].copied.get()), "computing or copying");
    return {static_cast<std::byte*>(slots_[slot].memory.get()), staging_bytes};
  }

  void copy_up(int slot, void* destination, std::size_t bytes) override {
    check(cudaMemcpyAsync(destination, slots_[slot].memory.get(), bytes, cudaMemcpyHostToDevice, upload_.get()),
          "copying");
    check(cudaEventRecord(slots_[slot].copied.get(), upload_.get()), "copying");
  }

  void copy_down(int slot, const void* source, std::size_t bytes) override {
    check(cudaMemcpyAsync(slots_[slot].memory.get(), source, bytes, cudaMemcpyDeviceToHost, compute_.get()), "copying");
    check(cudaEventRecord(slots_[slot].copied.get(), compute_.get()), "copying");
  }

  void join_uploads() override {
    check(cudaEventRecord(uploaded_.get(), upload_.get()), "copying");
    check(cudaStreamWaitEvent(compute_.get(), uploaded_.get()), "copying");
  }

  void synchronise() override { check(cudaStreamSynchronize(compute_.get()), "computing"); }

  void launch(const Launch& launch) override {
    if (launch.shared_bytes > shared_bytes_without_asking) {
      check(cudaFuncSetAttribute(launch.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(limits_.shared_memory)),
            "launching a kernel");
    }
    void* arguments[] = {launch.argument};
    check(
        cudaLaunchKernel(launch.kernel, launch.blocks, launch.threads, arguments, launch.shared_bytes, compute_.get()),
        "launching a kernel");
  }

  void run(const Gemm& product) override { libraries().run(product); }
  void run(const SymmetricEigenTask& task) override { libraries().run(task, *this); }
  void run(const EigenvaluesTask& task) override { libraries().run(task, *this); }
  void run(const SortTask& task) override { run_on_thrust(task, *this, compute_.get()); }
  void run(const SumOfSquaresTask& task) override { run_on_thrust(task, *this, compute_.get()); }
  void run(const LargestRowTask& task) override { run_on_thrust(task, *this, compute_.get()); }

 private:
  struct Slot {
    PinnedMemory memory = create<PinnedMemory>(cudaHostAlloc, staging_bytes, cudaHostAllocDefault);
    OwnedEvent copied = make_event();
  };

  Libraries& libraries() {
    if (!libraries_) libraries_ = std::make_unique<Libraries>(compute_.get());
    return *libraries_;
  }

  DeviceLimits limits_ = find_limits();
  OwnedPool pool_ = make_pool();
  OwnedStream compute_ = make_stream(), upload_ = make_stream();
  OwnedEvent uploaded_ = make_event();
  std::array<Slot, staging_slots> slots_;
  std::unique_ptr<Libraries> libraries_;
};

}  // namespace

std::shared_ptr<Backend> open_gpu(const ExecutorOptions& options) {
  return std::make_shared<Gpu>(std::make_unique<CudaDriver>(), nvidia::run_kernels, options);
}

}  // namespace facewright::kernels
