// Energy matrices, one set to a lane.
//
// The spherical model vanishes beyond its range, so most of the system is zero, and along a seal line it stays so
// during elimination. A block LDLᵀ factorisation followed by Takahashi's recurrence for the inverse touches only the
// rows that are coupled to each block: two fifths of the dense work at 53 points, and a quarter at 141.
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/set_pack.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int block = 4;
constexpr int tile_columns = native::registers == 32 ? 4 : 2;

using BlockRow = Pack[block];

/// The lower triangle by blocks of four rows, each stored column by column up to the end of its diagonal block.
constexpr int place(int i, int j) { return block * (block * triangle(i / block) + j) + i % block; }

constexpr int padded_order(int count) { return divide_up(count + drift_terms, block) * block; }

struct EnergySpace {
  template <class Memory>
  EnergySpace(Memory& memory, int capacity)
      : sites(memory, capacity),
        matrix(memory.template take<Pack>(place(padded_order(capacity), 0))),
        panel(memory.template take<BlockRow>(padded_order(capacity))),
        coupled(memory.template take<int>(padded_order(capacity))),
        rows(memory.template take<double>(lanes * (capacity + lanes))) {}

  Sites<Pack> sites;
  Pack* matrix;
  BlockRow* panel;  ///< A block's columns, in the rows that are coupled to it
  int* coupled;     ///< Those rows
  double* rows;     ///< One row of each lane's result
};

void fill_system(const EnergySpace space, int count) {
  for (int i = 0; i < padded_order(count); ++i) {
    Pack* const row = space.matrix + place(i, 0);
    if (i < count + drift_terms) {
      for (int j = 0; j <= i; ++j) row[block * j] = system_entry(space.sites, count, i, j);
    } else {
      for (int j = 0; j <= i; ++j) row[block * j] = i == j ? 1.0 : 0.0;
    }
  }
}

/// Copies the rows below a block that are not zero in every lane, and returns how many there are.
FW_INLINE int gather_panel(const EnergySpace& space, int first, int order) {
  int rows = 0;
  for (int i = first + block; i < order; ++i) {
    const Strided<const Pack> row{space.matrix + place(i, first), block};
    if (!any(magnitude(row[0]) + magnitude(row[1]) + (magnitude(row[2]) + magnitude(row[3])) > 0.0)) continue;
    FW_UNROLL
    for (int j = 0; j < block; ++j) space.panel[rows][j] = row[j];
    space.coupled[rows++] = i;
  }
  return rows;
}

/// For each diagonal block D and the panel C below it, leaves D⁻¹ and W = -C D⁻¹, and adds W Cᵀ to the rest.
void factorise(const EnergySpace space, int count, Outcome<Pack>& outcome) {
  const int order = padded_order(count);
  for (int first = 0; first < order; first += block) {
    Pack* const diagonal = space.matrix + place(first, first);
    Pack swept[block][block];
    FW_UNROLL
    for (int k = 0; k < block * block; ++k) swept[k % block][k / block] = diagonal[k % block >= k / block ? k : 0];
    sweep(swept, [&](int k, Pack pivot) FW_INLINE_LAMBDA {
      if (first + k < count) outcome.require(pivot > least_correlation_pivot, Status::coincident_points);
    });
    FW_UNROLL
    for (int k = 0; k < block * block; ++k) {
      const int i = k % block, j = k / block;
      diagonal[k] = -(swept[i][j] = swept[greater(i, j)][lesser(i, j)]);
    }

    const int rows = gather_panel(space, first, order);
    for (int a = 0; a < rows; ++a) {
      Pack weights[1][block] = {};
      FW_UNROLL
      for (int j = 0; j < block; ++j) add_outer_product(weights, &space.panel[a][j], swept[j]);
      Pack* const row = space.matrix + place(space.coupled[a], 0);
      FW_UNROLL
      for (int j = 0; j < block; ++j) row[block * (first + j)] = weights[0][j];
      for (int b = 0; b <= a; ++b) {
        Pack entry = row[block * space.coupled[b]];
        FW_UNROLL
        for (int j = 0; j < block; ++j) entry += weights[0][j] * space.panel[b][j];
        row[block * space.coupled[b]] = entry;
      }
    }
  }
}

/// From the last block column J back, the inverse is X[I, J] = Σ X[I, k] W[k, J] over coupled rows k, plus D⁻¹ if I =
/// J.
void invert_factors(const EnergySpace space, int count) {
  const int order = padded_order(count);
  for (int first = order - block; first >= 0; first -= block) {
    const int rows = gather_panel(space, first, order);
    int stored = rows;  // Coupled rows from this one on lie past the block row, and are read by symmetry.
    for (int top = order - block; top >= first; top -= block) {
      while (stored > 0 && space.coupled[stored - 1] >= top + block) --stored;
      Pack* const block_row = space.matrix + place(top, 0);
      for (int column = 0; column < block; column += tile_columns) {
        Pack* const result = block_row + block * (first + column);
        Pack tile[block][tile_columns] = {};
        for (int a = 0; a < stored; ++a) {
          add_outer_product(tile, block_row + block * space.coupled[a], space.panel[a] + column);
        }
        for (int a = stored; a < rows; ++a) {
          const Strided<const Pack> mirrored{space.matrix + place(space.coupled[a], top), block};
          add_outer_product(tile, mirrored, space.panel[a] + column);
        }
        FW_UNROLL
        for (int k = 0; k < block * tile_columns; ++k) {
          result[k] = top == first ? result[k] + tile[k % block][k / block] : tile[k % block][k / block];
        }
      }
    }
  }
}

/// What turns the inverse into E. A failed set's entries may not be finite, so they are replaced and not scaled.
struct Scaling {
  Pack on_diagonal, off_diagonal;
  Pack::Flags ok;

  FW_INLINE Pack operator()(Pack entry, bool diagonal) const {
    return select(ok, entry * (diagonal ? on_diagonal : off_diagonal), 0.0);
  }
};

/// Sets of one size go out as one long row each.
void write_equal_sets(const Pack* inverse, int count, const Scaling scaling, double* const (&matrices)[lanes]) {
  int i = 0;
  const Pack *entry = inverse, *diagonal = inverse;
  lanes_to_rows(matrices, triangle(count), [&](int /*index*/) FW_INLINE_LAMBDA {
    const Pack value = scaling(*entry, entry == diagonal);
    if (entry == diagonal) {
      ++i;
      entry = inverse + place(i, 0);
      diagonal = inverse + place(i, i);
    } else {
      entry += block;
    }
    return value;
  });
}

/// Otherwise each row is separated first, and then copied without its padding.
void write_padded_sets(const EnergySpace& space, const SetPack& pack, const Scaling scaling,
                       double* const (&matrices)[lanes]) {
  double* rows[lanes];
  for (int lane = 0; lane < lanes; ++lane) rows[lane] = space.rows + Index{lane} * (pack.count + lanes);
  for (int i = 0; i < pack.count; ++i) {
    const Pack* const row = space.matrix + place(i, 0);
    lanes_to_rows(rows, divide_up(i + 1, lanes) * lanes,
                  [&](int j) FW_INLINE_LAMBDA { return scaling(row[block * lesser(j, i)], j == i); });
    for (int lane = 0; lane < lanes; ++lane) {
      const int padding = pack.padding[lane];
      if (i < padding) continue;
      __builtin_memcpy(matrices[lane] + triangle(i - padding), rows[lane] + padding,
                       (i - padding + 1) * sizeof(double));
    }
  }
}

void write_matrices(const EnergyTask& task, const EnergySpace& space, const SetPack& pack) {
  const int length = triangle(task.sets.capacity);
  double* matrices[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    matrices[lane] = task.packed + pack.set[lane] * length;
    for (int i = triangle(pack.count - pack.padding[lane]); i < length; ++i) matrices[lane][i] = 0;
    if (task.statuses != nullptr) task.statuses[pack.set[lane]] = pack.status(lane);
  }
  const Pack on_diagonal = -1.0 / pack.sill;
  const Scaling scaling{on_diagonal, task.off_diagonal_scale * on_diagonal, pack.outcome.ok()};
  if (pack.padding[lanes - 1] == 0) {
    write_equal_sets(space.matrix, pack.count, scaling, matrices);
  } else {
    write_padded_sets(space, pack, scaling, matrices);
  }
}

}  // namespace

void schedule(const Workers& workers, const EnergyTask& task) {
  const SortedSets sorted(task.sets);
  workers.for_ranges(divide_up<Index>(task.sets.count, lanes), 4, [&](Index first, Index last) {
    const Owned<EnergySpace> space(sorted.capacity_from(first * lanes));
    for (Index at = first * lanes; at < last * lanes; at += lanes) {
      SetPack pack(sorted, at, sorted.capacity_from(at), task.sills, task.ranges, space.sites);
      fill_system(space, pack.count);
      factorise(space, pack.count, pack.outcome);
      invert_factors(space, pack.count);
      write_matrices(task, space, pack);
    }
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
