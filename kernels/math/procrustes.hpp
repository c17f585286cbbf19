// The rotation and shift that best lay one set of points on another, with no mirror and no scaling (Horn 1987).
// Shapes are flat arrays of x, y, z; a target is centred on the origin.
#pragma once

#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {

template <class Value>
struct Triple {
  Value values[3];
  FW_INLINE Value operator[](int axis) const { return values[axis]; }
};

template <class Value>
struct Matrix3 {
  Value entries[3][3];
};

template <class Value, class Shape>
FW_INLINE Triple<Value> point_of(const Shape& shape, int i) {
  return {{shape[3 * i], shape[3 * i + 1], shape[3 * i + 2]}};
}

/// Σ shape · targetᵀ. The shape needs no centring, because the target sums to zero.
template <class Value, class Shape, class Target>
FW_INLINE Matrix3<Value> covariance(const Shape& shape, const Target& target, int points) {
  Matrix3<Value> sums{};
  for (int i = 0; i < points; ++i)
    add_outer_product(sums.entries, point_of<Value>(shape, i), point_of<Value>(target, i));
  return sums;
}

/// Squares a positive semi-definite matrix until only its leading eigenvector q is left, as qqᵀ. Unlike a solution
/// through the characteristic polynomial, this holds up when the leading eigenvalue is double.
template <class Value>
FW_INLINE void keep_leading_eigenspace(Value (&matrix)[4][4]) {
  constexpr int max_squarings = 48;
  Value trace = matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[3][3];
  auto unsettled = trace > 0.0;
  for (int round = 0; round < max_squarings && any(unsettled); ++round) {
    const Value scale = square(reciprocal(trace));
    Value squared[4][4] = {};
    FW_UNROLL
    for (int k = 0; k < 4; ++k) add_outer_product(squared, matrix[k], matrix[k]);
    // A lane that has settled stays as it is, so that a face's result does not depend on its neighbours.
    FW_UNROLL
    for (int i = 0; i < 16; ++i) {
      Value& entry = matrix[i / 4][i % 4];
      entry = select(unsettled, scale * squared[greater(i / 4, i % 4)][lesser(i / 4, i % 4)], entry);
    }
    trace = matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[3][3];
    // The trace falls short of 1 by twice what was left of the other eigenvalues before this squaring.
    unsettled = trace < 1 - 1e-8;
  }
}

/// The rotation R that maximises Σ (R shape) · target.
template <class Value>
FW_INLINE Matrix3<Value> best_rotation(const Matrix3<Value>& covariances) {
  const auto& s = covariances.entries;
  Value squares = 1e-200;
  FW_UNROLL
  for (int i = 0; i < 9; ++i) squares += square(s[i / 3][i % 3]);
  const Value bound = root(3.0 * squares);
  const Value twist[] = {s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]};
  const Value shear[] = {s[1][2] + s[2][1], s[2][0] + s[0][2], s[0][1] + s[1][0]};
  Value horn[4][4] = {{bound + s[0][0] + s[1][1] + s[2][2], twist[0], twist[1], twist[2]},
                      {twist[0], bound + s[0][0] - s[1][1] - s[2][2], shear[2], shear[1]},
                      {twist[1], shear[2], bound - s[0][0] + s[1][1] - s[2][2], shear[0]},
                      {twist[2], shear[1], shear[0], bound - s[0][0] - s[1][1] + s[2][2]}};
  keep_leading_eigenspace(horn);

  Value q[4] = {horn[0][0], horn[0][1], horn[0][2], horn[0][3]};
  Value weight = horn[0][0];
  FW_UNROLL
  for (int row = 1; row < 4; ++row) {
    const auto heavier = horn[row][row] > weight;
    weight = select(heavier, horn[row][row], weight);
    FW_UNROLL
    for (int k = 0; k < 4; ++k) q[k] = select(heavier, horn[row][k], q[k]);
  }
  const Value w = q[0], x = q[1], y = q[2], z = q[3];
  const Value two = 2.0 / (w * w + x * x + y * y + z * z);
  return {{{1.0 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)},
           {two * (x * y + w * z), 1.0 - two * (x * x + z * z), two * (y * z - w * x)},
           {two * (x * z - w * y), two * (y * z + w * x), 1.0 - two * (x * x + y * y)}}};
}

template <class Value>
struct Gaps {
  Value rms, largest;
};

/// Fits the first `fitted` points to the target, and passes the first `moved` to keep(i, point) in their new place.
template <class Value, class Shape, class Target, class Keep>
FW_INLINE Gaps<Value> align(const Shape& shape, const Target& target, int fitted, int moved, Keep keep) {
  Value centre[3] = {};
  for (int i = 0; i < fitted; ++i) {
    FW_UNROLL
    for (int axis = 0; axis < 3; ++axis) centre[axis] += shape[3 * i + axis] * (1.0 / fitted);
  }
  const Matrix3<Value> rotation = best_rotation(covariance<Value>(shape, target, fitted));

  Value squares = 0.0, largest = 0.0;
  for (int i = 0; i < greater(fitted, moved); ++i) {
    const Triple<Value> from = point_of<Value>(shape, i);
    Triple<Value> to{};
    FW_UNROLL
    for (int k = 0; k < 9; ++k) to.values[k / 3] += rotation.entries[k / 3][k % 3] * (from[k % 3] - centre[k % 3]);
    if (i < moved) keep(i, to);
    if (i >= fitted) continue;
    const Triple<Value> aim = point_of<Value>(target, i);
    const Value gap = square(to[0] - aim[0]) + square(to[1] - aim[1]) + square(to[2] - aim[2]);
    squares += gap;
    largest = greater(largest, gap);
  }
  return {root(squares * (1.0 / fitted)), root(largest)};
}

}  // namespace facewright::kernels::inline FW_TARGET
