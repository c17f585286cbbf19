// Where work runs: some threads of the CPU, or one GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/array.hpp"

namespace facewright {

enum class Device { automatic, cpu, cuda };

/// The CPU's vector instructions, narrowest first.
enum class InstructionSet { baseline, avx2, avx512, best };

struct Progress {
  std::string_view stage;
  Index done = 0;
  Index total = 0;  ///< 0 when it is not known
};

struct ExecutorOptions {
  /// `automatic` takes the GPU when one works and `expected_faces` repays its start-up.
  Device device = Device::automatic;
  Index expected_faces = 0;
  /// 0 means every core. More than the machine has means every core too.
  int threads = 0;
  InstructionSet instructions = InstructionSet::best;
  /// Bytes to spend on chunks in flight and on keeping matrices between passes. What does not fit is recomputed or
  /// streamed. 0 means 768 MiB on the CPU, and three quarters of a GPU's free memory.
  std::size_t working_memory = 0;
  /// Called on the thread that called Facewright.
  std::function<void(const Progress&)> on_progress;
  /// A stop request makes the running call throw Cancelled.
  std::stop_token stop;
};

/// Bytes copied between the host and a GPU.
struct Traffic {
  std::size_t uploaded = 0;
  std::size_t downloaded = 0;
};

namespace kernels {
class Backend;
class Workers;
}  // namespace kernels

/// A handle on a device; copies share it. Use each from one thread at a time.
class Executor {
 public:
  /// Throws DeviceError if Device::cuda is asked for and no GPU passes its self-test.
  explicit Executor(const ExecutorOptions& options = {});
  /// Runs on a back end made elsewhere, such as an emulated GPU.
  Executor(std::shared_ptr<kernels::Backend> backend, const ExecutorOptions& options);

  /// Device::cpu or Device::cuda.
  Device device() const;
  /// Such as "AVX2, 8 threads" or "NVIDIA H100 80GB HBM3".
  std::string description() const;
  /// Why Device::automatic passed over a GPU that is present but does not work. Otherwise empty.
  const std::string& fallback_reason() const { return fallback_reason_; }
  std::size_t working_memory() const;
  Traffic traffic() const;

  /// The calling thread of the CPU, for work within one of many scans: a thread that shared that work out could take up
  /// another scan while it waited. It reports no progress, and any number of threads may use it at once.
  Executor one_thread() const;

  /// Calls on a GPU return once their work is queued. This waits for it; so does any download.
  void synchronise() const;
  /// Passes progress on, and throws Cancelled if a stop was requested.
  void report(const Progress& progress) const;

  const std::shared_ptr<kernels::Backend>& backend() const { return backend_; }
  const kernels::Workers& workers() const;

 private:
  std::string fallback_reason_;
  std::shared_ptr<kernels::Backend> backend_;
  std::function<void(const Progress&)> on_progress_;
  std::stop_token stop_;
};

struct DeviceReport {
  Device device = Device::cpu;
  bool works = false;
  std::string detail;  ///< What it is, or why it does not work
};

/// Tries the CPU and the GPU on a small known case.
std::vector<DeviceReport> probe_devices();

/// The instruction sets that this CPU can run, narrowest first.
std::vector<InstructionSet> supported_instruction_sets();

std::string_view name(Device device);
std::string_view name(InstructionSet instructions);

}  // namespace facewright
