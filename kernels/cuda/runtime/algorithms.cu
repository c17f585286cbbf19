#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/transform_reduce.h>

#include <cmath>

#include "facewright/error.hpp"
#include "kernels/cuda/runtime/algorithms.hpp"

namespace facewright::kernels {
namespace {

struct Lender {
  using value_type = char;
  Driver* driver;

  char* allocate(std::ptrdiff_t bytes) const { return static_cast<char*>(driver->allocate(bytes, Stream::compute)); }
  void deallocate(char* memory, std::size_t /*bytes*/) const { driver->release(memory); }
};

template <class Algorithm>
void with_policy(Driver& driver, cudaStream_t stream, Algorithm algorithm) {
  Lender lender{&driver};
  try {
    algorithm(thrust::cuda::par_nosync(lender).on(stream));
  } catch (const thrust::system_error& error) {
    throw DeviceError(std::string("the GPU failed in a sort or reduction: ") + error.what());
  }
}

struct Square {
  __host__ __device__ double operator()(double value) const { return value * value; }
};

struct Entry {
  double value;
  Index place, row;
};

struct ReadEntry {
  LargestRowTask task;
  __host__ __device__ Entry operator()(Index place) const {
    const Index row = task.selection != nullptr ? task.selection[place] : place;
    return {task.column[row * task.stride], place, row};
  }
};

struct FirstLargest {
  __host__ __device__ Entry operator()(Entry a, Entry b) const {
    return b.value > a.value || (b.value == a.value && b.place < a.place) ? b : a;
  }
};

}  // namespace

void run_on_thrust(const SortTask& task, Driver& driver, cudaStream_t stream) {
  with_policy(driver, stream, [&](auto policy) { thrust::sort(policy, task.values, task.values + task.count); });
}

void run_on_thrust(const SumOfSquaresTask& task, Driver& driver, cudaStream_t stream) {
  with_policy(driver, stream, [&](auto policy) {
    *task.sum =
        thrust::transform_reduce(policy, task.values, task.values + task.count, Square(), 0.0, cuda::std::plus<>());
  });
}

void run_on_thrust(const LargestRowTask& task, Driver& driver, cudaStream_t stream) {
  with_policy(driver, stream, [&](auto policy) {
    const thrust::counting_iterator<Index> places(0);
    const Entry none{-HUGE_VAL, task.count, 0};
    *task.row =
        thrust::transform_reduce(policy, places, places + task.count, ReadEntry{task}, none, FirstLargest()).row;
  });
}

}  // namespace facewright::kernels
