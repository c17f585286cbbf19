// Reduces ZᵀRZ to a tridiagonal matrix, where Z spans what is orthogonal to the drift. Its eigenvalues μ give the
// energy matrix's, -1/(Cμ), with no inverse at all.
//
// Z is never formed. Three Householder reflections turn the drift onto the last three axes, which are dropped, and the
// usual reduction carries on from there, last row first.
#pragma once

#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

template <class Value>
struct ReductionSpace {
  template <class Memory>
  FW_INLINE ReductionSpace(Memory& memory, int capacity)
      : sites(memory, capacity),
        matrix(memory.template take<Value>(triangle(capacity + 1))),
        v(memory.template take<Value>(capacity)),
        w(memory.template take<Value>(capacity)),
        product(memory.template take<Value>(capacity)) {}

  Sites<Value> sites;
  /// R, packed. As each row m falls free, it takes the reflection of the leading m axes.
  Value* matrix;
  Value *v, *w, *product;
};

/// Replaces x by the u for which I - uuᵀ turns x onto its last axis, and returns where on that axis it lands.
template <class Team, class Value>
FW_INLINE Value make_reflection(const Team& team, Value* x, int length) {
  Value squares = 0.0;
  FW_SHARE(team, i, length) squares += square(x[i]);
  team.sync();
  const Value last = x[length - 1];
  squares = sum(team, squares);
  team.sync();
  const auto needed = squares > 1e-200;
  const Value size = select(needed, squares * reciprocal_root(squares), Value(0.0));
  const Value landing = select(last < 0.0, size, -size);
  const Value scale = select(needed, reciprocal_root(squares - landing * last), Value(0.0));
  FW_SHARE(team, i, length) x[i] = (i == length - 1 ? last - landing : x[i]) * scale;
  team.sync();
  return landing;
}

template <class Team, class Value>
FW_INLINE Value dot(const Team& team, const Value* a, const Value* b, int length) {
  Value total = 0.0;
  FW_SHARE(team, i, length) total += a[i] * b[i];
  return sum(team, total);
}

/// One entry of A - vwᵀ - wvᵀ.
template <class Value>
FW_INLINE Value reflected(Value entry, Value v_row, Value w_row, Value v_column, Value w_column) {
  return entry - v_row * w_column - w_row * v_column;
}

/// Brings row m up to date, takes its two entries of the tridiagonal matrix, and leaves there the reflection u.
template <class Team, class Value, class Vector>
FW_INLINE void begin_reflection(const Team& team, const ReductionSpace<Value>& space, int count, int m, Vector diagonal,
                                Vector off_diagonal) {
  const int order = count - drift_terms;
  Value* const u = space.matrix + triangle(m);
  if (m < order) {
    FW_SHARE(team, j, m + 1) {
      u[j] = reflected(u[j], space.v[m], space.w[m], space.v[j], space.w[j]);
      if (j == m) diagonal[m] = u[j];
    }
    if (m == 0) return;
  } else {
    FW_SHARE(team, j, m) u[j] = m > order ? space.sites.drift(count - m)[j] : Value(0.0);
  }
  const Value landing = make_reflection(team, u, m);
  if (m < order && team.rank() == 0) off_diagonal[m - 1] = landing;
  for (int term = count - m + 1; term < drift_terms; ++term) {
    Value* const drift = space.sites.drift(term);
    const Value along = dot(team, u, drift, m);
    FW_SHARE(team, j, m) drift[j] -= along * u[j];
  }
}

/// From the product A u, finds the v and w of the update that reflects A on both sides.
template <class Team, class Value>
FW_INLINE void end_reflection(const Team& team, const ReductionSpace<Value>& space, int m) {
  const Value* const u = space.matrix + triangle(m);
  const Value half = 0.5 * dot(team, u, space.product, m);
  FW_SHARE(team, j, m) {
    space.v[j] = u[j];
    space.w[j] = space.product[j] - half * u[j];
  }
  team.sync();
}

/// Each reflection's update of the matrix waits for the next one's product, so that one pass does both.
/// update_and_multiply(m, u) is the device's way to do A -= vwᵀ + wvᵀ and then product = A u, on the leading m x m.
template <class Team, class Value, class Vector, class UpdateAndMultiply>
FW_ROUTINE void tridiagonalise(const Team& team, const ReductionSpace<Value>& space, int count, Vector diagonal,
                               Vector off_diagonal, UpdateAndMultiply update_and_multiply) {
  FW_SHARE(team, i, count) space.v[i] = space.w[i] = 0.0;
  for (int m = count; m >= 0; --m) {
    team.sync();
    team.lead([&](const auto& leaders) FW_INLINE_LAMBDA {
      if (m < count) end_reflection(leaders, space, m + 1);
      begin_reflection(leaders, space, count, m, diagonal, off_diagonal);
    });
    if (m > 0) update_and_multiply(m, space.matrix + triangle(m));
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
