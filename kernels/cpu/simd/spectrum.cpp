// Spectra of energy matrices, one set to a lane.
#include "kernels/math/spectrum.hpp"

#include "kernels/cpu/simd/eigenvectors.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/set_pack.hpp"
#include "kernels/math/tridiagonal.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

// A QL step is one long chain of square roots, so several packs take it side by side.
constexpr int interleaved = 4;
constexpr int rows_at_once = native::registers == 32 ? 4 : 2;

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

/// Packs of sets on their way to their spectra.
struct Group {
  using Wide = Packs<interleaved>;

  template <class Memory>
  Group(Memory& memory, int capacity, Index sets_with_vectors)
      : reduction(memory, capacity),
        diagonal(memory.template take<Wide>(capacity)),
        off_diagonal(memory.template take<Wide>(capacity)),
        eigenvalues(memory.template take<Wide>(capacity)),
        couplings(memory.template take<Wide>(capacity)),
        ascending(memory.template take<double>(lanes * capacity)),
        reflections(memory.template take<double>(sets_with_vectors * Reflections::size(capacity))),
        vectors(memory, sets_with_vectors > 0 ? capacity : 0) {}

  static Strided<Pack> pack(Wide* wide, int k) { return {reinterpret_cast<Pack*>(wide) + k, interleaved}; }
  static Strided<const double> lane(const Wide* wide, int index) {
    return {reinterpret_cast<const double*>(wide) + index, interleaved * lanes};
  }

  ReductionSpace<Pack> reduction;
  Wide *diagonal, *off_diagonal;
  Wide *eigenvalues, *couplings;  ///< Copies of those, for the QL steps to work on
  double* ascending;              ///< One pack's eigenvalues, a row to a lane
  double* reflections;
  EigenvectorSpace vectors;
};

/// Leaves each lane's eigenvalues in a row, with the padding's last.
void sort_eigenvalues(SetPack& pack, Strided<Pack> eigenvalues, double* ascending) {
  const int order = pack.count - drift_terms;
  require_distinct_sites(eigenvalues, order, pack.outcome);
  for (int lane = 0; lane < lanes; ++lane) {
    for (int i = 0; i < lesser(pack.padding[lane], order); ++i) eigenvalues[i].set_lane(lane, infinity);
  }
  for (int i = 0; i < order; ++i) {
    const Pack rank = rank_of<Pack>(eigenvalues, order, i);
    for (int lane = 0; lane < lanes; ++lane) {
      ascending[lane * order + static_cast<int>(rank.lane(lane))] = eigenvalues[i].lane(lane);
    }
  }
}

/// Writes one set's results, given the status that it has so far.
void finish(const SpectraTask& task, Index set, Status status, const ReducedSet& reduced,
            const EigenvectorSpace& space) {
  const Index capacity = task.sets.capacity, length = capacity - drift_terms;
  const int points = reduced.count - reduced.padding;
  if (task.vectors != nullptr) {
    double* const vectors = task.vectors + set * length * capacity;
    if (status == Status::ok && points < capacity) __builtin_memset(vectors, 0, length * capacity * sizeof(double));
    if (status == Status::ok) status = find_eigenvectors(reduced, space, vectors, capacity);
    if (status != Status::ok) __builtin_memset(vectors, 0, length * capacity * sizeof(double));
  }
  task.statuses[set] = status;
  const int modes = status == Status::ok ? points - drift_terms : 0;
  const double sill = task.sills[set];
  double* const values = task.values + set * length;
  for (int i = 0; i < modes; ++i) values[i] = energy_eigenvalue(reduced.eigenvalues[i], sill);
  for (Index i = modes; i < length; ++i) values[i] = 0;
}

/// The `sets` sets from place `first` on.
void find_spectra(const SpectraTask& task, const SortedSets& sorted, Index first, int sets, const Group& group) {
  const int count = sorted.capacity_from(first), order = count - drift_terms;
  const auto reflections = [&](int index) {
    return task.vectors == nullptr ? nullptr
                                   : group.reflections + Index{lesser(index, sets - 1)} * Reflections::size(count);
  };
  SetPack packs[interleaved];
  for (int i = 0; i < count; ++i) group.diagonal[i] = group.off_diagonal[i] = 0.0;
  for (int k = 0; k * lanes < sets; ++k) {
    packs[k] = SetPack(sorted, first + Index{k} * lanes, count, task.sills, task.ranges, group.reduction.sites);
    reduce(group.reduction, count, Group::pack(group.diagonal, k), Group::pack(group.off_diagonal, k));
    if (task.vectors == nullptr) continue;
    double* lists[lanes];
    for (int lane = 0; lane < lanes; ++lane) lists[lane] = reflections(k * lanes + lane);
    Reflections::separate(group.reduction.matrix, count, lists);
  }

  for (int i = 0; i < order; ++i) {
    group.eigenvalues[i] = group.diagonal[i];
    group.couplings[i] = group.off_diagonal[i];
  }
  Outcome<Group::Wide> outcome;
  diagonalise<false, Group::Wide>(group.eigenvalues, group.couplings, order, {}, outcome);

  for (int index = 0; index < sets; ++index) {
    const int k = index / lanes, lane = index % lanes;
    SetPack& pack = packs[k];
    if (lane == 0) {
      pack.outcome.require(to_pack(outcome.code.parts[k]) == 0.0, Status::not_converged);
      sort_eigenvalues(pack, Group::pack(group.eigenvalues, k), group.ascending);
    }
    finish(task, pack.set[lane], pack.status(lane),
           {count, pack.padding[lane], reflections(index), Group::lane(group.diagonal, index),
            Group::lane(group.off_diagonal, index), group.ascending + Index{lane} * order},
           group.vectors);
  }
}

}  // namespace

void schedule(const Workers& workers, const SpectraTask& task) {
  // Beyond this the QL steps no longer count, and holding the reflections of more sets only takes memory.
  constexpr int largest_interleaved = 256;
  const SortedSets sorted(task.sets);
  const Index at_once = task.sets.capacity > largest_interleaved ? lanes : interleaved * lanes;
  workers.for_ranges(divide_up(task.sets.count, at_once), 1, [&](Index first, Index last) {
    const Owned<Group> group(sorted.capacity_from(first * at_once),
                             task.vectors != nullptr ? lesser(at_once, task.sets.count) : 0);
    for (Index at = first * at_once; at < last * at_once; at += at_once) {
      find_spectra(task, sorted, at, static_cast<int>(lesser(at_once, task.sets.count - at)), group);
    }
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
