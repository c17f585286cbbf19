// Sorts and reductions, on Thrust. The driver lends their scratch memory.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/cuda/driver.hpp"

namespace facewright::kernels {

void run_on_thrust(const SortTask& task, Driver& driver, cudaStream_t stream);
void run_on_thrust(const SumOfSquaresTask& task, Driver& driver, cudaStream_t stream);
void run_on_thrust(const LargestRowTask& task, Driver& driver, cudaStream_t stream);

}  // namespace facewright::kernels
