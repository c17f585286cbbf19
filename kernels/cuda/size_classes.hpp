// A block's threads and shared memory are fixed for a whole launch, so sets of like size are launched together.
#pragma once

#include <functional>

#include "kernels/cuda/gpu.hpp"
#include "kernels/math/sets.hpp"

namespace facewright::kernels {

struct SizeClass {
  const int* members;  ///< Null if the sets follow one another
  Index first, count;
  int capacity;  ///< No member is larger

  FW_INLINE Index operator[](Index item) const { return members != nullptr ? members[first + item] : first + item; }
};

void for_each_size_class(Gpu& gpu, const Sets& sets, const std::function<void(SizeClass)>& body);

}  // namespace facewright::kernels
