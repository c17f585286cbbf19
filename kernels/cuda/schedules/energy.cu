// Energy matrices, one set to a block, from its points to its packed matrix with no trip to global memory.
//
// Sweeping a symmetric matrix on every pivot leaves minus its inverse (Goodnight 1979). With pivot d and column c, a
// sweep takes c cᵀ/d from the rest, divides c by d, and puts -1/d for d. Writing d - 1 for c's own entry makes all
// three the same rank-one update, but for a 2 left on the diagonal. So every thread does the same 64 multiply-adds a
// step, on a tile that stays in its registers.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/cuda/schedules/system.cuh"
#include "kernels/cuda/size_classes.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int tile_size = 8;
constexpr double left_on_diagonal = 2;

/// One tile's part of the pivot's column. Steps take turns, so that each needs one barrier.
struct Strip {
  double turns[2][tile_size];
  double pivots[tile_size];
  double padding;  ///< Puts neighbouring strips in different banks
};

FW_INLINE int tiles_across(int count) { return divide_up(count + drift_terms, tile_size); }

struct EnergySpace {
  template <class Memory>
  FW_INLINE EnergySpace(Memory& memory, int capacity)
      : subject(memory.template take<Subject>(1)),
        strips(memory.template take<Strip>(tiles_across(capacity) + 1)),
        sites(memory, capacity),
        matrix(memory.template take<double>(triangle(tile_size * tiles_across(capacity)))) {}

  __device__ double& pivot(int k) const { return strips[k / tile_size].pivots[k % tile_size]; }

  Subject* subject;
  Strip* strips;  ///< With a spare one, for threads that have no tile
  Sites<double> sites;
  double* matrix;
};

struct InRegisters {
  static constexpr int max_threads = 384;
  static int threads(int capacity) { return triangle(tiles_across(capacity)); }

  using Tile = double[tile_size][tile_size];

  /// Calls body(a tile's entry, its place in the packed matrix, whether it lies above the diagonal).
  template <class Body>
  __device__ __forceinline__ static void for_each_entry(Tile& tile, const EnergySpace& space, Body body) {
    const int rank = Block::rank();
    const int row = row_in_triangle(rank);
    const int column = rank - triangle(row);
    if (row >= tiles_across(space.subject->count)) return;
    double* const corner = space.matrix + triangle(tile_size * row) + tile_size * column;
    const auto at = [&](int r, int c) { return corner + r * tile_size * row + triangle(r) + c; };
    FW_UNROLL
    for (int r = 0; r < tile_size; ++r) {
      FW_UNROLL
      for (int c = 0; c < tile_size; ++c) {
        const bool above = c > r && row == column;
        body(tile[r][c], *(above ? at(c, r) : at(r, c)), above);
      }
    }
  }

  // A tile leaves few registers over, so a thread knows its row and column only by their strips.
  __device__ __forceinline__ static void sweep(const EnergySpace& space, int count) {
    Tile tile = {};
    for_each_entry(tile, space, [](double& held, double stored, bool /*above*/) { held = stored; });
    const int tiles = tiles_across(count);
    const int row = lesser(row_in_triangle(Block::rank()), tiles);
    Strip* const left = space.strips + row;
    Strip* const right = row < tiles ? space.strips + (Block::rank() - triangle(row)) : left;

    const Strip* stage = space.strips;
    for (int steps = count + drift_terms; steps > 0; steps -= tile_size, ++stage) {
      FW_UNROLL
      for (int k = 0; k < tile_size; ++k) {
        if (k >= steps) break;
        // The pivot's column runs along one row of tiles, and then down one column of them.
        if (left == stage) {
          FW_UNROLL
          for (int c = 0; c < tile_size; ++c) right->turns[k % 2][c] = tile[k][c];
          if (right == stage) right->turns[k % 2][k] = (right->pivots[k] = tile[k][k]) - 1;
        } else if (right == stage) {
          FW_UNROLL
          for (int r = 0; r < tile_size; ++r) left->turns[k % 2][r] = tile[r][k];
        }
        Block::sync();
        const double scale = -reciprocal(stage->pivots[k]);
        double scaled[tile_size];
        FW_UNROLL
        for (int c = 0; c < tile_size; ++c) scaled[c] = scale * right->turns[k % 2][c];
        add_outer_product(tile, left->turns[k % 2], scaled);
      }
    }

    for_each_entry(tile, space, [](double held, double& stored, bool above) {
      if (!above) stored = held;
    });
    Block::sync();
  }
};

/// For matrices that outgrow a multiprocessor's registers.
struct InMemory {
  static constexpr int max_threads = 1024;
  static int threads(int /*capacity*/) { return max_threads; }

  __device__ static void sweep(const EnergySpace& space, int count) {
    const Block block;
    const int order = count + drift_terms;
    double* const column = space.sites.drifts;  // Which have served their turn
    for (int k = 0; k < order; ++k) {
      const double pivot = space.matrix[triangle(k) + k];
      if (block.rank() == 0) space.pivot(k) = pivot;
      FW_SHARE(block, i, order) column[i] = i == k ? pivot - 1 : space.matrix[triangle(greater(i, k)) + lesser(i, k)];
      block.sync();
      const double scale = -reciprocal(pivot);
      for (int i = block.rank() / warp_size; i < order; i += block.size() / warp_size) {
        const double scaled = scale * column[i];
        FW_SHARE(Warp(), j, i + 1) space.matrix[triangle(i) + j] += scaled * column[j];
      }
      block.sync();
    }
  }
};

template <class Where>
struct BuildEnergy {
  static constexpr int max_threads = Where::max_threads, resident_blocks = 1;
  EnergyTask task;
  SizeClass sets;

  /// Checks the pivots, and readies the diagonal for the scaling that every entry gets on its way out.
  __device__ void finish_sweep(const EnergySpace& space, int count) const {
    Block::lead([&](const Warp& warp) {
      int unsound = 0;
      FW_SHARE(warp, i, count) {
        double& diagonal = space.matrix[triangle(i) + i];
        diagonal = (diagonal - left_on_diagonal) * reciprocal(task.off_diagonal_scale);
        unsound += space.pivot(i) > least_correlation_pivot ? 0 : 1;
      }
      if (sum(warp, unsound) > 0 && warp.rank() == 0) space.subject->status = Status::coincident_points;
    });
  }

  __device__ void operator()(Index item, Arena& memory) const {
    const Block block;
    const EnergySpace space(memory, sets.capacity);
    const Subject& subject = *space.subject;
    load_sites(task, sets[item], space.sites, space.subject);
    if (subject.status == Status::ok) {
      fill_system(space.sites, subject.count, tile_size * tiles_across(subject.count), space.matrix);
      Where::sweep(space, subject.count);
      finish_sweep(space, subject.count);
    }

    const auto [set, count, status] = subject;
    const int length = triangle(task.sets.capacity);
    const int written = status == Status::ok ? triangle(count) : 0;
    double* const packed = task.packed + set * length;
    const double scale = task.off_diagonal_scale / task.sills[set];
    FW_SHARE(block, index, length) packed[index] = index < written ? scale * space.matrix[index] : 0;
    if (block.rank() == 0 && task.statuses != nullptr) task.statuses[set] = status;
  }
};

template <class Where>
void build(Gpu& gpu, const EnergyTask& task, SizeClass sets) {
  for_each_block(gpu, sets.count, threads_for(Where::threads(sets.capacity), Where::max_threads),
                 bytes_for<EnergySpace>(sets.capacity), BuildEnergy<Where>{task, sets});
}

}  // namespace

void schedule(Gpu& gpu, const EnergyTask& task) {
  for_each_size_class(gpu, task.sets, [&](SizeClass sets) {
    const bool fits = InRegisters::threads(sets.capacity) <= InRegisters::max_threads;
    (fits ? build<InRegisters> : build<InMemory>)(gpu, task, sets);
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
