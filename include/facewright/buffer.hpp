// Memory where an Executor computes: the host's for the CPU, the device's for a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <ranges>
#include <type_traits>

#include "facewright/array.hpp"
#include "facewright/executor.hpp"

namespace facewright {

/// Borrowed elements in an executor's memory. Unlike std::span, it cannot be read by accident on the host.
template <class T>
class View {
 public:
  View() = default;
  View(T* data, Index size) : data_(data), size_(size) {}
  template <class Mutable, class = std::enable_if_t<std::is_same_v<const Mutable, T>>>
  View(View<Mutable> view) : View(view.data(), view.size()) {}

  T* data() const { return data_; }
  Index size() const { return size_; }
  bool empty() const { return size_ == 0; }
  View slice(Index first, Index count) const { return {data_ + first, count}; }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

namespace detail {

struct Release {
  std::shared_ptr<kernels::Backend> backend;
  void operator()(void* memory) const noexcept;
};
using Allocation = std::unique_ptr<void, Release>;

Allocation allocate(const Executor& executor, std::size_t bytes);
Allocation upload(const Executor& executor, const void* host, std::size_t bytes);
void download(const Executor& executor, const void* source, void* host, std::size_t bytes);

}  // namespace detail

/// Owned elements in an executor's memory.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  /// The elements start unset.
  Buffer(const Executor& executor, Index size) : Buffer(detail::allocate(executor, size * sizeof(T)), size) {}
  Buffer(detail::Allocation memory, Index size) : memory_(std::move(memory)), size_(size) {}

  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  Index size() const { return memory_ ? size_ : 0; }
  bool empty() const { return size() == 0; }

  View<T> view() { return {data(), size()}; }
  View<const T> view() const { return {data(), size()}; }
  operator View<T>() { return view(); }
  operator View<const T>() const { return view(); }

 private:
  detail::Allocation memory_;
  Index size_ = 0;
};

/// Copies a vector, array or span into the executor's memory.
template <std::ranges::contiguous_range Range, class T = std::ranges::range_value_t<Range>>
Buffer<T> upload(const Executor& executor, const Range& host) {
  const Index size = std::ranges::ssize(host);
  return {detail::upload(executor, std::ranges::data(host), size * sizeof(T)), size};
}

template <class T>
void download(const Executor& executor, View<T> source, std::remove_const_t<T>* host) {
  detail::download(executor, source.data(), host, source.size() * sizeof(T));
}

template <class T>
Array<std::remove_const_t<T>> download(const Executor& executor, View<T> source) {
  Array<std::remove_const_t<T>> host(source.size());
  download(executor, source, host.data());
  return host;
}

template <class T>
Array<T> download(const Executor& executor, const Buffer<T>& source) {
  return download(executor, source.view());
}

}  // namespace facewright
