// Borrowed batches of row-major matrices of one shape, or blocks of them.
#pragma once

#include <type_traits>

#include "facewright/array.hpp"

// These are read by code that is built per instruction set, so no copy of one may be left for the linker to choose.
#ifdef __CUDACC__
#define FW_ACCESSOR __host__ __device__ __forceinline__
#else
#define FW_ACCESSOR inline __attribute__((always_inline))
#endif

namespace facewright::kernels {

template <class T>
struct MatricesOf {
  T* data;
  Index rows, columns;
  Index stride;  ///< From one stored row to the next
  Index count, batch_stride;
  bool transposed = false;  ///< If so, each stored row is a column

  /// Of the first matrix.
  FW_ACCESSOR T& operator()(Index row, Index column) const { return *at(row, column); }

  FW_ACCESSOR MatricesOf item(Index index) const {
    return {data + index * batch_stride, rows, columns, stride, 1, batch_stride, transposed};
  }
  FW_ACCESSOR MatricesOf transpose() const { return {data, columns, rows, stride, count, batch_stride, !transposed}; }
  /// Rows, or columns, from `first` up to `last`.
  FW_ACCESSOR MatricesOf row_range(Index first, Index last) const {
    return {at(first, 0), last - first, columns, stride, count, batch_stride, transposed};
  }
  FW_ACCESSOR MatricesOf column_range(Index first, Index last) const {
    return transpose().row_range(first, last).transpose();
  }

  template <class Const, class = std::enable_if_t<std::is_same_v<Const, const T> && !std::is_const_v<T>>>
  FW_ACCESSOR operator MatricesOf<Const>() const {
    return {data, rows, columns, stride, count, batch_stride, transposed};
  }

 private:
  FW_ACCESSOR T* at(Index row, Index column) const {
    return data + (transposed ? column * stride + row : row * stride + column);
  }
};

using Matrices = MatricesOf<double>;
using ConstMatrices = MatricesOf<const double>;

/// Rows, and matrices, that lie end to end.
template <class T>
FW_ACCESSOR MatricesOf<T> dense(T* data, Index rows, Index columns, Index count = 1) {
  return {data, rows, columns, columns, count, rows * columns};
}

}  // namespace facewright::kernels

#undef FW_ACCESSOR
