// The two operations from which every factorisation and product here is built.
#pragma once

#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// tile += left · rightᵀ. With constant bounds the tile stays in registers.
template <int Rows, int Columns, class Value, class Left, class Right>
FW_INLINE void add_outer_product(Value (&tile)[Rows][Columns], const Left& left, const Right& right) {
  FW_UNROLL
  for (int row = 0; row < Rows; ++row) {
    const Value factor = left[row];
    FW_UNROLL
    for (int column = 0; column < Columns; ++column) tile[row][column] += factor * right[column];
  }
}

/// Sweeps a small symmetric matrix on every pivot in turn, which leaves minus its inverse in the lower triangle
/// (Goodnight 1979). Calls check(k, pivot) on the way.
template <int Order, class Value, class Check>
FW_INLINE void sweep(Value (&matrix)[Order][Order], Check check) {
  FW_UNROLL
  for (int k = 0; k < Order; ++k) {
    check(k, matrix[k][k]);
    const Value inverse = reciprocal(matrix[k][k]);
    Value column[Order];
    FW_UNROLL
    for (int i = 0; i < Order; ++i) column[i] = i < k ? matrix[k][i] : matrix[i][k];
    FW_UNROLL
    for (int i = 0; i < Order; ++i) {
      const Value scaled = column[i] * inverse;
      FW_UNROLL
      for (int j = 0; j < Order; ++j) {
        if (j > i) continue;
        if (i == k) {
          matrix[i][j] = j == k ? -inverse : column[j] * inverse;
        } else {
          matrix[i][j] = j == k ? scaled : matrix[i][j] - scaled * column[j];
        }
      }
    }
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
