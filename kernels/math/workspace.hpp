// Routines allocate nothing. Each names its scratch arrays in a struct whose constructor takes them from some memory.
// Constructed on a Ruler it tells how many bytes it needs; on an Arena it gets them.
#pragma once

#include <cstddef>

#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

class Ruler {
 public:
  template <class T>
  FW_INLINE T* take(std::size_t count) {
    used_ = divide_up(used_, alignof(T)) * alignof(T) + count * sizeof(T);
    return nullptr;
  }
  FW_INLINE std::size_t used() const { return used_; }

 private:
  std::size_t used_ = 0;
};

class Arena {
 public:
  FW_INLINE explicit Arena(void* memory) : memory_(static_cast<std::byte*>(memory)) {}

  template <class T>
  FW_INLINE T* take(std::size_t count) {
    ruler_.take<T>(count);
    return reinterpret_cast<T*>(memory_ + (ruler_.used() - count * sizeof(T)));
  }

 private:
  std::byte* memory_;
  Ruler ruler_;
};

template <class Space, class... Shape>
inline std::size_t bytes_for(Shape... shape) {
  Ruler ruler;
  [[maybe_unused]] const Space space(ruler, shape...);
  return ruler.used();
}

}  // namespace facewright::kernels::inline FW_TARGET
