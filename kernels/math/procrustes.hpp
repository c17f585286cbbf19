// The rotation and shift that best lay one set of points on another, with no mirror (Horn 1987).
// Shapes are flat arrays of x, y, z, or of x, y; a target is centred on the origin.
#pragma once

#include <type_traits>

#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Calls body with 2 or 3 as a constant.
template <class Body>
inline void with_form_dimensions(int dimensions, Body body) {
  if (dimensions == 2) return body(std::integral_constant<int, 2>());
  body(std::integral_constant<int, 3>());
}

template <class Value, int Dimensions = 3>
struct Position {
  Value values[Dimensions];
  FW_INLINE Value operator[](int axis) const { return values[axis]; }
};

template <class Value, int Dimensions>
struct SquareMatrix {
  Value entries[Dimensions][Dimensions];
};

template <class Value>
using Matrix3 = SquareMatrix<Value, 3>;

template <class Value, int Dimensions = 3, class Shape>
FW_INLINE Position<Value, Dimensions> point_of(const Shape& shape, int i) {
  Position<Value, Dimensions> point;
  FW_UNROLL
  for (int axis = 0; axis < Dimensions; ++axis) point.values[axis] = shape[Dimensions * i + axis];
  return point;
}

template <class Value, int Dimensions>
FW_INLINE Value squared_gap(const Position<Value, Dimensions>& a, const Position<Value, Dimensions>& b) {
  if constexpr (Dimensions == 2) {
    return square(a[0] - b[0]) + square(a[1] - b[1]);
  } else {
    return square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
  }
}

/// Σ shape · targetᵀ. The shape needs no centring, because the target sums to zero.
template <class Value, int Dimensions = 3, class Shape, class Target>
FW_INLINE SquareMatrix<Value, Dimensions> covariance(const Shape& shape, const Target& target, int points) {
  SquareMatrix<Value, Dimensions> sums{};
  for (int i = 0; i < points; ++i)
    add_outer_product(sums.entries, point_of<Value, Dimensions>(shape, i), point_of<Value, Dimensions>(target, i));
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

/// In the plane it has a closed form. Where every angle is as good, it is no turn at all.
template <class Value>
FW_INLINE SquareMatrix<Value, 2> best_rotation(const SquareMatrix<Value, 2>& covariances) {
  const auto& s = covariances.entries;
  const Value along = s[0][0] + s[1][1] + 1e-150, across = s[0][1] - s[1][0];
  const Value unit = reciprocal_root(square(along) + square(across));
  return {{{unit * along, -unit * across}, {unit * across, unit * along}}};
}

/// Takes a shape's points to their place on a target.
template <class Value, int Dimensions>
struct Placement {
  Position<Value, Dimensions> centre;
  SquareMatrix<Value, Dimensions> turn;
  Value size;  ///< The root of the summed squared distances from the centre, or 0 if it was not wanted

  FW_INLINE void resize(Value factor) {
    FW_UNROLL
    for (int k = 0; k < Dimensions * Dimensions; ++k) turn.entries[k / Dimensions][k % Dimensions] *= factor;
  }

  FW_INLINE Position<Value, Dimensions> operator()(const Position<Value, Dimensions>& from) const {
    Position<Value, Dimensions> to{};
    FW_UNROLL
    for (int k = 0; k < Dimensions * Dimensions; ++k) {
      const int row = k / Dimensions, column = k % Dimensions;
      to.values[row] += turn.entries[row][column] * (from[column] - centre[column]);
    }
    return to;
  }
};

enum class Sizes { ignored, measured, fitted };

FW_INLINE Sizes sizes_for(bool scale, bool measure) {
  if (scale) return Sizes::fitted;
  return measure ? Sizes::measured : Sizes::ignored;
}

template <class Value, int Dimensions, class Shape, class Target>
FW_INLINE Placement<Value, Dimensions> place_on(const Shape& shape, const Target& target, int points, Sizes sizes) {
  Placement<Value, Dimensions> placement{};
  for (int i = 0; i < points; ++i) {
    FW_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis)
      placement.centre.values[axis] += shape[Dimensions * i + axis] * (1.0 / points);
  }
  const SquareMatrix<Value, Dimensions> covariances = covariance<Value, Dimensions>(shape, target, points);
  placement.turn = best_rotation(covariances);
  if (sizes == Sizes::ignored) return placement;

  Value squares = 0.0;
  for (int i = 0; i < points; ++i) squares += squared_gap(point_of<Value, Dimensions>(shape, i), placement.centre);
  placement.size = root(squares);
  if (sizes == Sizes::measured) return placement;

  Value agreement = 0.0;
  FW_UNROLL
  for (int k = 0; k < Dimensions * Dimensions; ++k)
    agreement +=
        placement.turn.entries[k / Dimensions][k % Dimensions] * covariances.entries[k % Dimensions][k / Dimensions];
  placement.resize(agreement * reciprocal(squares + 1e-300));
  return placement;
}

template <class Value>
struct Gaps {
  Value rms, largest;
};

/// Measures the first `fitted` points against the target, and passes the first `moved` to keep(i, point) in their new
/// place.
template <class Value, int Dimensions, class Shape, class Target, class Keep>
FW_INLINE Gaps<Value> align(const Placement<Value, Dimensions>& placement, const Shape& shape, const Target& target,
                            int fitted, int moved, Keep keep) {
  Value squares = 0.0, largest = 0.0;
  for (int i = 0; i < greater(fitted, moved); ++i) {
    const Position<Value, Dimensions> to = placement(point_of<Value, Dimensions>(shape, i));
    if (i < moved) keep(i, to);
    if (i >= fitted) continue;
    const Value gap = squared_gap(to, point_of<Value, Dimensions>(target, i));
    squares += gap;
    largest = greater(largest, gap);
  }
  return {root(squares * (1.0 / fitted)), root(largest)};
}

}  // namespace facewright::kernels::inline FW_TARGET
