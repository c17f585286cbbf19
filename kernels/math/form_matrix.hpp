// A form matrix: the distance between each pair of landmarks (thesis Eq. 2.3), as its upper triangle row by row.
#pragma once

#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {

FW_INLINE int pair_count(int landmarks) { return triangle(landmarks - 1); }

template <class Value, int Dimensions, class Shape>
FW_INLINE Value landmark_distance(const Shape& shape, int i, int j) {
  return root(squared_gap(point_of<Value, Dimensions>(shape, i), point_of<Value, Dimensions>(shape, j)));
}

template <class Value>
struct Moments {
  Value sum = 0.0, squares = 0.0;

  FW_INLINE void add(Value x) {
    sum += x;
    squares += square(x);
  }
};

}  // namespace facewright::kernels::inline FW_TARGET
