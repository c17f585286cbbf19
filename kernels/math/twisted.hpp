// An eigenvector of a symmetric tridiagonal matrix from its eigenvalue, in a few passes (Parlett and Dhillon 1997).
//
// T - λ is eliminated from both ends, towards the row where it is nearest to singular. The residual is at the level of
// rounding, but each vector is found alone: two are orthogonal only to about ε‖T‖ over the gap between their values.
#pragma once

#include "kernels/math/value.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Vectors whose eigenvalues are nearer than this share of ‖T‖ must be made orthogonal, as in LAPACK's dstein.
inline constexpr double neighbouring_gap = 1e-3;
/// Nearer than this they may not even be independent, and the rotations of the QL steps must give them instead.
inline constexpr double least_twisted_gap = 1e-11;

/// Leaves the unit eigenvector in `vector`. It and `scratch` have `order` entries. Returns its Rayleigh quotient: a
/// second call with that gains a digit of orthogonality over an eigenvalue that carries the rounding of the QL steps.
template <class Value, class Entries, class Vector>
FW_ROUTINE Value twisted_eigenvector(Entries diagonal, Entries off_diagonal, int order, Value eigenvalue, Vector vector,
                                     Vector scratch) {
  const auto coupling = [&](int i) FW_INLINE_LAMBDA { return i >= 0 && i < order - 1 ? off_diagonal[i] : 0.0; };
  const auto ratio = [](Value entry, Value pivot) FW_INLINE_LAMBDA {
    constexpr double tiny = 1e-100;
    return -entry * reciprocal(select(magnitude(pivot) < tiny, Value(tiny), pivot));
  };
  // Entry i is to_previous[i] times entry i + 1 above the twist, and to_next[i] times entry i - 1 below it.
  const Vector to_previous = vector, to_next = scratch;
  Value from_top = 0.0, from_bottom = 0.0;
  for (int i = 0, j = order - 1; i < order; ++i, --j) {
    to_previous[i] = from_top = ratio(coupling(i), diagonal[i] - eigenvalue + coupling(i - 1) * from_top);
    to_next[j] = from_bottom = ratio(coupling(j - 1), diagonal[j] - eigenvalue + coupling(j) * from_bottom);
  }

  Value twist = 0.0, least_pivot = infinity;
  for (int i = 0; i < order; ++i) {
    const Value pivot = diagonal[i] - eigenvalue + coupling(i - 1) * to_previous[greater(i - 1, 0)] +
                        coupling(i) * to_next[lesser(i + 1, order - 1)];
    const auto less = magnitude(pivot) < magnitude(least_pivot);
    twist = select(less, Value(i), twist);
    least_pivot = select(less, pivot, least_pivot);
  }

  // Each walk is zero until it meets the twist.
  Value upwards = 0.0, downwards = 0.0, squares = -1.0;
  for (int i = 0, j = order - 1; i < order; ++i, --j) {
    vector[j] = upwards = select(twist == Value(j), Value(1.0), to_previous[j] * upwards);
    scratch[i] = downwards = select(twist == Value(i), Value(1.0), to_next[i] * downwards);
    squares += square(upwards) + square(downwards);
  }
  const Value scale = reciprocal_root(squares);
  for (int i = 0; i < order; ++i) vector[i] = scale * select(twist < Value(i), Value(scratch[i]), Value(vector[i]));
  return eigenvalue + least_pivot * square(scale);
}

}  // namespace facewright::kernels::inline FW_TARGET
