// The eigenvectors of one set, once its matrix is tridiagonal and its eigenvalues are known.
#pragma once

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/math/spectrum.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// The Householder reflections of one set, in groups that are applied in one pass. A group's vectors are interleaved,
/// and filled out with zeros to the length of its longest. One more group, all zeros, ends the list.
struct Reflections {
  static constexpr int group = native::registers == 32 ? 4 : 2;
  static constexpr int groups(int count) { return divide_up(count, group) + 1; }
  static constexpr int start(int index) { return group * group * triangle(index); }
  static constexpr int size(int count) { return start(groups(count)); }

  /// Gives each lane of what tridiagonalise() left its own list.
  static void separate(const Pack* reduced, int count, double* const (&lists)[lanes]);
};

/// The first `padding` of the `count` points only fill out a lane.
struct ReducedSet {
  int count, padding;
  const double* reflections;
  Strided<const double> diagonal, off_diagonal;
  const double* eigenvalues;  ///< Ascending, without the padding's
};

struct EigenvectorSpace {
  /// An eigenvector to a lane.
  using Modes = Packs<2>;

  template <class Memory>
  EigenvectorSpace(Memory& memory, int capacity)
      : entries(memory.template take<Modes>(Reflections::groups(capacity) * Reflections::group)),
        scratch(memory.template take<Modes>(capacity)),
        overlaps(memory.template take<double>(Reflections::groups(capacity) * square(Reflections::group))),
        diagonal(memory.template take<double>(capacity)),
        off_diagonal(memory.template take<double>(capacity)),
        axes(memory.template take<int>(capacity)),
        log{memory.template take<Rotation<double>>(max_ql_rotations(capacity)),
            memory.template take<int>(max_ql_steps(capacity))} {}

  Modes *entries, *scratch;
  double* overlaps;  ///< The products of each group's reflections with each other
  double *diagonal, *off_diagonal;
  int* axes;  ///< Where the QL steps left each eigenvalue
  RotationLog<double> log;
};

/// Writes the eigenvectors as rows that are `stride` apart, unless the status says that it could not.
Status find_eigenvectors(const ReducedSet& set, const EigenvectorSpace& space, double* vectors, Index stride);

}  // namespace facewright::kernels::inline FW_TARGET
