// Eigenvalues and eigenvectors of a symmetric tridiagonal matrix, by QL steps with Wilkinson's shift.
//
// The shift is explicit, so a step passes safely through entries that have already vanished. No lane has to search for
// its own block, and all lanes run the same loop.
#pragma once

#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// About four times, and over twice, what a matrix needs.
FW_INLINE constexpr int max_ql_steps(int order) { return 8 * order + 32; }
FW_INLINE constexpr int max_ql_rotations(int order) { return 2 * order * (order + 32); }

template <class Value>
struct alignas(2 * sizeof(Value)) Rotation {
  Value cosine, sine;
};

/// Step s turns axes (i, i + 1) for i from order - 2 down to tops[s]. A top of -1 ends the list.
template <class Value>
struct RotationLog {
  Rotation<Value>* rotations;
  int* tops;
};

/// The eigenvalue of [[a, b], [b, c]] that is nearer to a.
template <class Value>
FW_INLINE Value wilkinson_shift(Value a, Value b, Value c) {
  const Value half_gap = 0.5 * (c - a);
  const Value radius = root(square(half_gap) + square(b));
  return a - square(b) / (half_gap + select(half_gap < 0.0, -radius, radius));
}

template <bool Logged, class Value, class Vector>
FW_INLINE void ql_step(Vector diagonal, Vector off_diagonal, int top, int order, Value shift, Rotation<Value>* log) {
  // Keeps a rotation defined where the pivot and its neighbour both vanish.
  constexpr double tiny = 1e-100;
  Value pivot = diagonal[order - 1] - shift + tiny;
  Value cosine = 1.0, sine = 0.0;
  for (int i = order - 2; i >= top; --i) {
    const Value coupling = off_diagonal[i];
    const Value entry = diagonal[i] - shift;
    const Value squares = pivot * pivot + coupling * coupling;
    const Value inverse = reciprocal_root(squares);
    const Value turned_coupling = cosine * coupling;
    const Value turned_pivot = cosine * pivot + shift;
    off_diagonal[i + 1] = sine * (squares * inverse);
    cosine = pivot * inverse;
    sine = coupling * inverse;
    pivot = (pivot * entry - coupling * turned_coupling) * inverse + tiny;
    diagonal[i + 1] = turned_pivot + sine * (cosine * turned_coupling + sine * entry);
    if constexpr (Logged) *log++ = {cosine, sine};
  }
  off_diagonal[top] = sine * pivot;
  diagonal[top] = cosine * pivot + shift;
}

/// Leaves the eigenvalues on the diagonal, in no order. Both vectors have `order` entries.
template <bool Logged, class Value, class Vector>
FW_ROUTINE void diagonalise(Vector diagonal, Vector off_diagonal, int order, RotationLog<Value> log,
                            Outcome<Value>& outcome) {
  int top = 0;
  int step = 0;
  for (int rotations = 0;; ++step) {
    // Each lane aims at the first of its own eigenvalues that has not yet split off.
    auto aimed = Value(0.0) > 0.0;
    Value a = 0.0, b = 1.0, c = 0.0;
    for (int i = top; i < order - 1 && any(!aimed); ++i) {
      const Value coupling = off_diagonal[i];
      const auto coupled =
          magnitude(coupling) > machine_epsilon * (magnitude(diagonal[i]) + magnitude(diagonal[i + 1]));
      a = select(aimed, a, diagonal[i]);
      b = select(aimed || !coupled, b, coupling);
      c = select(aimed, c, diagonal[i + 1]);
      aimed = aimed || coupled;
      off_diagonal[i] = select(aimed, coupling, Value(0.0));
      if (!any(aimed)) top = i + 1;
    }
    if (!any(aimed)) break;
    if (step == max_ql_steps(order) - 1 || rotations + order > max_ql_rotations(order)) {
      outcome.require(!aimed, Status::not_converged);
      break;
    }
    const Value shift = select(aimed, wilkinson_shift(a, b, c), Value(0.0));
    ql_step<Logged>(diagonal, off_diagonal, top, order, shift, Logged ? log.rotations + rotations : nullptr);
    rotations += order - 1 - top;
    if constexpr (Logged) log.tops[step] = top;
  }
  if constexpr (Logged) log.tops[step] = -1;
}

/// The place of eigenvalue i in ascending order. Counting needs no branches, and costs little beside the QL steps.
template <class Value, class Vector>
FW_INLINE Value rank_of(Vector eigenvalues, int order, int i) {
  const Value own = eigenvalues[i];
  Value rank = 0.0;
  for (int j = 0; j < i; ++j) rank = select(eigenvalues[j] <= own, rank + 1.0, rank);
  for (int j = i + 1; j < order; ++j) rank = select(eigenvalues[j] < own, rank + 1.0, rank);
  return rank;
}

template <class Value, class Vector>
FW_INLINE void require_distinct_sites(Vector eigenvalues, int order, Outcome<Value>& outcome) {
  for (int i = 0; i < order; ++i) outcome.require(eigenvalues[i] > least_correlation_pivot, Status::coincident_points);
}

template <class Value>
FW_INLINE Value energy_eigenvalue(Value correlation_eigenvalue, Value sill) {
  return -1.0 / (sill * correlation_eigenvalue);
}

/// Reads in place. A GPU brings each run of numbers nearer first.
struct InPlace {
  template <class T>
  FW_INLINE const T* operator()(const T* first, int /*count*/) const {
    return first;
  }
};

/// Finds what every eigenvector holds at `Points` points, from `first_point` on. Each point's row of the identity goes
/// through the reflections and the rotations, needing no other. Eigenvector k ends in entries[k * Points + point].
template <int Points, class Value, class Vector, class Fetch = InPlace>
FW_ROUTINE void eigenvector_entries(const Value* reflections, RotationLog<Value> log, int count, int first_point,
                                    Vector entries, Fetch fetch = {}) {
  for (int i = 0; i < count * Points; ++i) entries[i] = i / Points == first_point + i % Points ? 1.0 : 0.0;

  // Each pass applies one reflection, and finds the products with the next.
  Value along[Points] = {};
  for (int m = count; m > 0; --m) {
    const Value* const next = fetch(reflections + triangle(m), m < count ? 2 * m + 2 : m);
    const Value* const u = m < count ? next + m + 1 : next;
    Value next_along[Points] = {};
    for (int j = 0; j < lesser(m + 1, count); ++j) {
      const Value applied = u[j];
      const Value coming = j < m ? next[j] : Value(0.0);
      FW_UNROLL
      for (int p = 0; p < Points; ++p) {
        const Value entry = entries[j * Points + p] - along[p] * applied;
        entries[j * Points + p] = entry;
        next_along[p] += entry * coming;
      }
    }
    FW_UNROLL
    for (int p = 0; p < Points; ++p) along[p] = next_along[p];
  }
  for (int p = 0; p < Points; ++p) entries[p] -= along[p] * reflections[triangle(1)];

  const int order = count - drift_terms;
  const Rotation<Value>* unread = log.rotations;
  for (const int* step = log.tops; *step >= 0; ++step) {
    const int top = *step;
    const Rotation<Value>* rotation = fetch(unread, order - 1 - top);
    unread += order - 1 - top;
    Value carried[Points];
    FW_UNROLL
    for (int p = 0; p < Points; ++p) carried[p] = entries[(order - 1) * Points + p];
    for (int i = order - 2; i >= top; --i) {
      const auto [cosine, sine] = *rotation++;
      FW_UNROLL
      for (int p = 0; p < Points; ++p) {
        const Value entry = entries[i * Points + p];
        entries[(i + 1) * Points + p] = cosine * carried[p] + sine * entry;
        carried[p] = cosine * entry - sine * carried[p];
      }
    }
    FW_UNROLL
    for (int p = 0; p < Points; ++p) entries[top * Points + p] = carried[p];
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
