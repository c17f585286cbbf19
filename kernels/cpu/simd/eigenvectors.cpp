// With an eigenvector to a lane rather than a set, the work stays in the first-level cache, and no lane holds padding.
// Twisted factorisations cost n² for a set, where the rotations of the QL steps cost 8n³.
#include "kernels/cpu/simd/eigenvectors.hpp"

#include "kernels/math/sweep.hpp"
#include "kernels/math/twisted.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

using Modes = EigenvectorSpace::Modes;
constexpr int modes_at_once = Modes::registers * lanes;
constexpr int group = Reflections::group;

void find_overlaps(const ReducedSet& set, double* overlaps) {
  for (int index = 0; index < Reflections::groups(set.count); ++index) {
    const double* u = set.reflections + Reflections::start(index);
    double products[group][group] = {};
    for (int j = 0; j < group * (index + 1); ++j, u += group) add_outer_product(products, u, u);
    __builtin_memcpy(overlaps + index * group * group, products, sizeof products);
  }
}

/// Each pass applies one group of reflections, and finds the products with the next.
void reflect_back(const ReducedSet& set, const double* overlaps, Modes* __restrict entries) {
  Modes along[group] = {};
  const double* applied = set.reflections;
  for (int index = 0; index < Reflections::groups(set.count); ++index, overlaps += group * group) {
    const double* const coming = set.reflections + Reflections::start(index);
    Modes products[group][1] = {};
    int j = 0;
    for (; j < group * index; ++j) {
      Modes entry = entries[j];
      FW_UNROLL
      for (int k = 0; k < group; ++k) entry -= along[k] * applied[group * j + k];
      entries[j] = entry;
      add_outer_product(products, coming + group * j, &entry);
    }
    for (; j < group * (index + 1); ++j) add_outer_product(products, coming + group * j, entries + j);

    // A reflection meets the vector as the earlier ones of its group have left it.
    FW_UNROLL
    for (int k = 0; k < group; ++k) {
      along[k] = products[k][0];
      FW_UNROLL
      for (int earlier = 0; earlier < group; ++earlier) {
        if (earlier < k) along[k] -= along[earlier] * overlaps[group * k + earlier];
      }
    }
    applied = coming;
  }
}

/// Runs the QL steps again for this set alone, and keeps their rotations. Returns how many there are.
int log_rotations(const EigenvectorSpace& space, int order, Outcome<double>& outcome) {
  diagonalise<true>(space.diagonal, space.off_diagonal, order, space.log, outcome);
  for (int i = 0; i < order; ++i) space.axes[static_cast<int>(rank_of<double>(space.diagonal, order, i))] = i;
  int rotations = 0;
  for (const int* step = space.log.tops; *step >= 0; ++step) rotations += order - 1 - *step;
  return rotations;
}

/// Takes the axes on which the eigenvalues ended back through the rotations, last first.
void rotate_back(RotationLog<double> log, int rotations, int order, Modes axis, Modes* __restrict entries) {
  for (int i = 0; i < order; ++i) entries[i] = select(axis == Modes(i), Modes(1.0), 0.0);
  const int* step = log.tops;
  while (*step >= 0) ++step;
  for (const Rotation<double>* rotation = log.rotations + rotations; step != log.tops;) {
    const int top = *--step;
    Modes carried = entries[top];
    for (int i = top; i < order - 1; ++i) {
      const auto [cosine, sine] = *--rotation;
      const Modes entry = entries[i + 1];
      entries[i] = cosine * carried + sine * entry;
      carried = cosine * entry - sine * carried;
    }
    entries[order - 1] = carried;
  }
}

void write_modes(const Modes* entries, int points, int modes, double* vectors, Index stride) {
  for (int part = 0; part * lanes < modes; ++part) {
    double* rows[lanes];
    for (int lane = 0; lane < lanes; ++lane) rows[lane] = vectors + lesser(part * lanes + lane, modes - 1) * stride;
    lanes_to_rows(rows, points, [&](int i) FW_INLINE_LAMBDA { return to_pack(entries[i].parts[part]); });
  }
}

double dot_rows(const double* a, const double* b, int length) {
  Pack sums[2] = {};
  int i = 0;
  for (; i + 2 * lanes <= length; i += 2 * lanes) {
    sums[0] += load(a + i) * load(b + i);
    sums[1] += load(a + i + lanes) * load(b + i + lanes);
  }
  double total = sum_lanes(sums[0] + sums[1]);
  for (; i < length; ++i) total += a[i] * b[i];
  return total;
}

/// Gram-Schmidt against the `count` rows above. They are so nearly orthogonal already that one round is enough.
void orthonormalise(double* __restrict row, int length, int count, Index stride, double* along) {
  double removed = 0;
  for (int k = 0; k < count; ++k) removed += square(along[k] = dot_rows(row, row - (k + 1) * stride, length));
  for (int k = 0; k < count; ++k) {
    if (magnitude(along[k]) < 16 * machine_epsilon) continue;
    const double* const above = row - (k + 1) * stride;
    for (int i = 0; i < length; ++i) row[i] -= along[k] * above[i];
  }
  if (removed < machine_epsilon) return;
  const double scale = reciprocal_root(dot_rows(row, row, length));
  for (int i = 0; i < length; ++i) row[i] *= scale;
}

}  // namespace

void Reflections::separate(const Pack* reduced, int count, double* const (&lists)[lanes]) {
  int index = 0;
  lanes_to_rows(lists, size(count), [&](int at) FW_INLINE_LAMBDA {
    if (at == start(index + 1)) ++index;
    const int length = group * index + at % group + 1, j = (at - start(index)) / group;
    return j < length && length <= count ? reduced[triangle(length) + j] : Pack(0.0);
  });
}

Status find_eigenvectors(const ReducedSet& set, const EigenvectorSpace& space, double* vectors, Index stride) {
  const int points = set.count - set.padding, order = points - drift_terms;
  const double* const eigenvalues = set.eigenvalues;
  const double norm = eigenvalues[order - 1];
  bool has_ties = false;
  for (int i = 0; i < order; ++i) {
    space.diagonal[i] = set.diagonal[set.padding + i];
    space.off_diagonal[i] = set.off_diagonal[set.padding + i];
    if (i > 0 && eigenvalues[i] - eigenvalues[i - 1] < least_twisted_gap * norm) has_ties = true;
  }
  Outcome<double> outcome;
  const int rotations = has_ties ? log_rotations(space, order, outcome) : 0;
  if (!outcome.ok()) return to_status(outcome.code);
  find_overlaps(set, space.overlaps);

  Modes* const entries = space.entries + set.padding;
  for (int first = 0; first < order; first += modes_at_once) {
    Modes wanted = 0.0;
    for (int lane = 0; lane < modes_at_once; ++lane) {
      const int mode = lesser(first + lane, order - 1);  // Lanes past the end repeat the last
      wanted.set_lane(lane, has_ties ? space.axes[mode] : eigenvalues[mode]);
    }
    for (int i = 0; i < Reflections::groups(set.count) * group; ++i) space.entries[i] = 0.0;
    if (has_ties) {
      rotate_back(space.log, rotations, order, wanted, entries);
    } else {
      wanted = twisted_eigenvector(space.diagonal, space.off_diagonal, order, wanted, entries, space.scratch);
      twisted_eigenvector(space.diagonal, space.off_diagonal, order, wanted, entries, space.scratch);
    }
    reflect_back(set, space.overlaps, space.entries);
    write_modes(entries, points, lesser(modes_at_once, order - first), vectors + first * stride, stride);
  }

  for (int k = 1, nearby = 0; k < order && !has_ties; ++k) {
    while (eigenvalues[k] - eigenvalues[nearby] > neighbouring_gap * norm) ++nearby;
    orthonormalise(vectors + k * stride, points, k - nearby, stride, space.diagonal);
  }
  return Status::ok;
}

}  // namespace facewright::kernels::inline FW_TARGET
