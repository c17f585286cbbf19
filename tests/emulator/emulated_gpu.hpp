// The real GPU back end and the real kernels, on a driver that needs no GPU.
#pragma once

#include "facewright/executor.hpp"
#include "tests/emulator/grid.hpp"

namespace facewright::emulator {

struct Hardware {
  ThreadOrder order = ThreadOrder::forward;
  std::size_t memory = std::size_t{4} << 30;
  std::size_t shared_memory = std::size_t{227} << 10;  ///< As on an H100
};

Executor emulated_gpu(const ExecutorOptions& options, const Hardware& hardware = {});

}  // namespace facewright::emulator
