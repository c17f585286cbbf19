// A thread's scratch memory. Code that is built per instruction set uses no standard containers: the linker keeps one
// copy of each, and might keep the one that this CPU cannot run.
#pragma once

#include "facewright/array.hpp"
#include "kernels/math/workspace.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Elements that start unset.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::size_t count) : memory_(detail::allocate_host(count * sizeof(T) + slack)) {}
  ~Scratch() { detail::release_host(memory_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  T* data() const {
    const std::size_t past = reinterpret_cast<std::size_t>(memory_) % alignof(T);
    return reinterpret_cast<T*>(static_cast<std::byte*>(memory_) + (past > 0 ? alignof(T) - past : 0));
  }
  T& operator[](Index index) const { return data()[index]; }

 private:
  static constexpr std::size_t slack = alignof(T) > 64 ? alignof(T) : 0;
  void* memory_;
};

/// A routine's workspace, with the memory behind it.
template <class Space>
class Owned : Scratch<std::byte>, Arena, public Space {
 public:
  template <class... Shape>
  explicit Owned(Shape... shape)
      : Scratch(bytes_for<Space>(shape...)), Arena(Scratch::data()), Space(static_cast<Arena&>(*this), shape...) {}
};

}  // namespace facewright::kernels::inline FW_TARGET
