// Host arrays for data that runs to gigabytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace facewright {

/// Counts and positions of faces, rows and points.
using Index = std::int64_t;

namespace detail {

/// Cache-line aligned, and on huge pages when large.
void* allocate_host(std::size_t bytes);
void release_host(void* memory) noexcept;

template <class T>
struct UninitialisedAllocator {
  using value_type = T;

  UninitialisedAllocator() = default;
  template <class U>
  explicit UninitialisedAllocator(const UninitialisedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_host(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { release_host(memory); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const UninitialisedAllocator&) const = default;
};

}  // namespace detail

/// A std::vector whose `resize(n)` leaves numbers unset, so that the threads that fill it touch its pages first.
template <class T>
using Array = std::vector<T, detail::UninitialisedAllocator<T>>;

/// A row-major table of numbers on the host.
struct Matrix {
  Index rows = 0;
  Index columns = 0;
  Array<double> values;

  Matrix() = default;
  /// The values start unset.
  Matrix(Index row_count, Index column_count) : rows(row_count), columns(column_count), values(rows * columns) {}
  Matrix(Index row_count, Index column_count, Array<double> row_major)
      : rows(row_count), columns(column_count), values(std::move(row_major)) {}

  double& operator()(Index row, Index column) { return values[row * columns + column]; }
  double operator()(Index row, Index column) const { return values[row * columns + column]; }
  std::span<double> row(Index row) { return std::span(values).subspan(row * columns, columns); }
  std::span<const double> row(Index row) const { return std::span(values).subspan(row * columns, columns); }
};

}  // namespace facewright
