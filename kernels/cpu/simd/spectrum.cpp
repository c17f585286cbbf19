// Spectra of energy matrices, one set to a lane.
#include "kernels/math/spectrum.hpp"

#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/set_pack.hpp"
#include "kernels/math/tridiagonal.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

// A QL step is one long chain of square roots, so several packs take it side by side.
constexpr int interleaved = 4;
constexpr int rows_at_once = native::registers == 32 ? 4 : 2;
constexpr int points_at_once = native::registers == 32 ? 8 : 4;

/// Rows [first, first + Rows) of A -= vwᵀ + wvᵀ and product = A u, which each entry serves twice.
template <int Rows>
FW_INLINE void update_and_multiply_rows(const ReductionSpace<Pack>& space, int first, const Pack* u) {
  const Pack* const v = space.v;
  const Pack* const w = space.w;
  Pack* const product = space.product;
  Pack* rows[Rows];
  Pack v_row[Rows], w_row[Rows], u_row[Rows], sums[Rows] = {};
  FW_UNROLL
  for (int r = 0; r < Rows; ++r) {
    rows[r] = space.matrix + triangle(first + r);
    v_row[r] = v[first + r];
    w_row[r] = w[first + r];
    u_row[r] = u[first + r];
  }
  for (int j = 0; j < first; ++j) {
    const Pack v_column = v[j], w_column = w[j], u_column = u[j];
    Pack column_sum = product[j];
    FW_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Pack entry = reflected(rows[r][j], v_row[r], w_row[r], v_column, w_column);
      rows[r][j] = entry;
      sums[r] += entry * u_column;
      column_sum += entry * u_row[r];
    }
    product[j] = column_sum;
  }
  FW_UNROLL
  for (int k = 0; k < Rows * Rows; ++k) {
    const int r = k / Rows, c = k % Rows;
    if (c > r) continue;
    const Pack entry = reflected(rows[r][first + c], v_row[r], w_row[r], v_row[c], w_row[c]);
    rows[r][first + c] = entry;
    sums[r] += entry * u_row[c];
    if (c < r) sums[c] += entry * u_row[r];
  }
  FW_UNROLL
  for (int r = 0; r < Rows; ++r) product[first + r] = sums[r];
}

void update_and_multiply(const ReductionSpace<Pack> space, int order, const Pack* u) {
  int row = 0;
  for (; row < order % rows_at_once; ++row) update_and_multiply_rows<1>(space, row, u);
  for (; row < order; row += rows_at_once) update_and_multiply_rows<rows_at_once>(space, row, u);
}

void reduce(const ReductionSpace<Pack> space, int count, Strided<Pack> diagonal, Strided<Pack> off_diagonal) {
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j <= i; ++j) space.matrix[triangle(i) + j] = system_entry(space.sites, count, i, j);
  }
  tridiagonalise(Serial(), space, count, diagonal, off_diagonal,
                 [&](int order, const Pack* u) { update_and_multiply(space, order, u); });
}

/// Writes the eigenvalues in order, and leaves the place of each in `ranks`.
void write_values(const SpectraTask& task, SetPack& pack, Strided<Pack> eigenvalues, Pack* ranks) {
  const int order = pack.count - drift_terms;
  const int length = task.sets.capacity - drift_terms;
  require_distinct_sites(eigenvalues, order, pack.outcome);
  for (int lane = 0; lane < lanes; ++lane) {
    task.statuses[pack.set[lane]] = pack.status(lane);
    for (int i = 0; i < length; ++i) task.values[pack.set[lane] * length + i] = 0;
    for (int i = 0; i < lesser(pack.padding[lane], order); ++i) eigenvalues[i].set_lane(lane, infinity);
  }
  for (int i = 0; i < order; ++i) {
    ranks[i] = rank_of<Pack>(eigenvalues, order, i);
    const Pack value = energy_eigenvalue(eigenvalues[i], pack.sill);
    for (int lane = 0; lane < lanes; ++lane) {
      if (pack.status(lane) != Status::ok || i < pack.padding[lane]) continue;
      task.values[pack.set[lane] * length + static_cast<int>(ranks[i].lane(lane))] = value.lane(lane);
    }
  }
}

void write_vectors(const SpectraTask& task, const SetPack& pack, const Pack* reflections, RotationLog<Pack> log,
                   const Pack* ranks, Pack* entries) {
  const int capacity = task.sets.capacity;
  const Index length = Index{capacity - drift_terms} * capacity;
  for (int lane = 0; lane < lanes; ++lane) {
    if (pack.status(lane) == Status::ok && pack.count - pack.padding[lane] == capacity) continue;
    __builtin_memset(task.vectors + pack.set[lane] * length, 0, length * sizeof(double));
  }
  for (int first = 0; first < pack.count; first += points_at_once) {
    eigenvector_entries<points_at_once>(reflections, log, pack.count, first, entries);
    for (int lane = 0; lane < lanes; ++lane) {
      if (pack.status(lane) != Status::ok) continue;
      const int padding = pack.padding[lane];
      for (int mode = padding; mode < pack.count - drift_terms; ++mode) {
        double* vector = task.vectors + pack.set[lane] * length + static_cast<Index>(ranks[mode].lane(lane)) * capacity;
        for (int point = greater(first, padding); point < lesser(first + points_at_once, pack.count); ++point) {
          vector[point - padding] = entries[mode * points_at_once + point - first].lane(lane);
        }
      }
    }
  }
}

void find_values(const SpectraTask& task, const SortedSets& sorted, Index first, Index last) {
  using Wide = Packs<interleaved>;
  const int capacity = sorted.capacity_from(first);
  const Owned<ReductionSpace<Pack>> space(capacity);
  const Scratch<Wide> diagonal(capacity), off_diagonal(capacity);
  const auto part = [](const Scratch<Wide>& wide, int k) {
    return Strided<Pack>{reinterpret_cast<Pack*>(wide.data()) + k, interleaved};
  };
  for (Index at = first; at < last; at += Index{interleaved} * lanes) {
    const int count = sorted.capacity_from(at);
    const int used = static_cast<int>(lesser(Index{interleaved}, divide_up<Index>(last - at, lanes)));
    SetPack packs[interleaved];
    for (int i = 0; i < count; ++i) diagonal[i] = off_diagonal[i] = 0.0;
    for (int k = 0; k < used; ++k) {
      packs[k] = SetPack(sorted, at + Index{k} * lanes, count, task.sills, task.ranges, space.sites);
      reduce(space, count, part(diagonal, k), part(off_diagonal, k));
    }
    Outcome<Wide> outcome;
    diagonalise<false, Wide>(diagonal.data(), off_diagonal.data(), count - drift_terms, {}, outcome);
    for (int k = 0; k < used; ++k) {
      packs[k].outcome.require(to_pack(outcome.code.parts[k]) == 0.0, Status::not_converged);
      write_values(task, packs[k], part(diagonal, k), space.product);
    }
  }
}

void find_vectors(const SpectraTask& task, const SortedSets& sorted, Index first, Index last) {
  const int capacity = sorted.capacity_from(first);
  const Owned<ReductionSpace<Pack>> space(capacity);
  const Scratch<Pack> diagonal(capacity), off_diagonal(capacity), entries(Index{capacity} * points_at_once);
  const Scratch<Rotation<Pack>> rotations(max_ql_rotations(capacity));
  const Scratch<int> tops(max_ql_steps(capacity));
  const RotationLog<Pack> log{rotations.data(), tops.data()};
  for (Index at = first; at < last; at += lanes) {
    SetPack pack(sorted, at, sorted.capacity_from(at), task.sills, task.ranges, space.sites);
    reduce(space, pack.count, {diagonal.data(), 1}, {off_diagonal.data(), 1});
    diagonalise<true>(diagonal.data(), off_diagonal.data(), pack.count - drift_terms, log, pack.outcome);
    write_values(task, pack, {diagonal.data(), 1}, space.product);
    write_vectors(task, pack, space.matrix, log, space.product, entries.data());
  }
}

}  // namespace

void schedule(const Workers& workers, const SpectraTask& task) {
  const SortedSets sorted(task.sets);
  const bool with_vectors = task.vectors != nullptr;
  const Index group = with_vectors ? lanes : interleaved * lanes;
  workers.for_ranges(divide_up(task.sets.count, group), 1, [&](Index first, Index last) {
    (with_vectors ? find_vectors : find_values)(task, sorted, first * group, lesser(last * group, task.sets.count));
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
