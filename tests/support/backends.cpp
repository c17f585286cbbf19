#include "tests/support/backends.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "facewright/error.hpp"
#include "tests/emulator/emulated_gpu.hpp"

namespace facewright::test {
namespace {

template <InstructionSet Instructions>
Executor open_cpu(const ExecutorOptions& options) {
  if (!std::ranges::contains(supported_instruction_sets(), Instructions)) {
    throw DeviceError("this CPU lacks " + std::string(name(Instructions)));
  }
  ExecutorOptions chosen = options;
  chosen.instructions = Instructions;
  return cpu(std::move(chosen));
}

Executor open_gpu(const ExecutorOptions& options) {
  ExecutorOptions chosen = options;
  chosen.device = Device::cuda;
  return Executor(chosen);
}

template <emulator::ThreadOrder Order>
Executor open_emulated(const ExecutorOptions& options) {
  return emulator::emulated_gpu(options, {.order = Order});
}

constexpr std::array backends = {
    BackendEntry{"baseline", open_cpu<InstructionSet::baseline>},
    BackendEntry{"avx2", open_cpu<InstructionSet::avx2>},
    BackendEntry{"avx512", open_cpu<InstructionSet::avx512>},
    BackendEntry{"emulated_forward", open_emulated<emulator::ThreadOrder::forward>},
    BackendEntry{"emulated_reverse", open_emulated<emulator::ThreadOrder::reverse>},
    BackendEntry{"cuda", open_gpu},
};

bool is_gpu_required() {
  const char* required = std::getenv("FACEWRIGHT_REQUIRE_GPU");
  return required != nullptr && std::string(required) == "1";
}

}  // namespace

std::span<const BackendEntry> all_backends() { return backends; }

Executor cpu(ExecutorOptions options) {
  options.device = Device::cpu;
  return Executor(options);
}

void BackendTest::SetUp() {
  try {
    executor_ = open({});
  } catch (const DeviceError& error) {
    const std::string backend = GetParam().name;
    const bool may_be_missing = backend == "cuda" ? !is_gpu_required() : backend.starts_with("avx");
    if (!may_be_missing) FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

}  // namespace facewright::test
