// Errors and owners for what CUDA's runtime hands out.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "facewright/error.hpp"

namespace facewright::kernels {

inline void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  // An error that leaves the device usable must not be blamed on the next call.
  cudaGetLastError();
  throw DeviceError(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(error));
}

template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const noexcept {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using OwnedStream = Owner<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owner<cudaEvent_t, cudaEventDestroy>;
using OwnedPool = Owner<cudaMemPool_t, cudaMemPoolDestroy>;
using PinnedMemory = Owner<void*, cudaFreeHost>;

/// Owns the handle that create(&handle, arguments...) makes.
template <class Owned, class Create, class... Arguments>
Owned create(Create create, Arguments... arguments) {
  typename Owned::pointer handle = nullptr;
  check(create(&handle, arguments...), "starting up");
  return Owned(handle);
}

}  // namespace facewright::kernels
