// Energy matrices, one set to a block, from its points to its packed matrix with no trip to global memory.
//
// Sweeping a symmetric matrix on every pivot leaves minus its inverse (Goodnight 1979). With pivot d and column c, a
// sweep takes c cᵀ/d from the rest, divides c by d, and puts -1/d for d. Writing d - 1 for c's own entry makes all three
// the same rank-one update, but for a 2 left on the diagonal. So every thread does the same 64 multiply-adds a step, on
// a tile that stays in its registers.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/cuda/schedules/system.cuh"
#include "kernels/cuda/size_classes.hpp"
#include "kernels/math/sweep.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int tile_size = 8;
constexpr double left_on_diagonal = 2;

/// One tile's part of the pivot's column. At 80 bytes, neighbouring strips lie in different banks.
struct alignas(16) Strip {
  double entries[tile_size];
  double pivot;  ///< In the strip that holds the pivot
};

FW_INLINE int tiles_across(int count) { return divide_up(count + drift_terms, tile_size); }

struct EnergySpace {
  template <class Memory>
  FW_INLINE EnergySpace(Memory& memory, int capacity)
      : columns(memory.template take<Strip>(2 * tiles_across(capacity))),
        sites(memory, capacity),
        matrix(memory.template take<double>(triangle(tile_size * tiles_across(capacity)))),
        verdict(memory.template take<Status>(1)) {}

  Strip* columns;  ///< Two, so that a step needs one barrier
  Sites<double> sites;
  double* matrix;
  Status* verdict;
};

__device__ bool is_sound(double pivot, int k, int count) { return k >= count || pivot > least_correlation_pivot; }

struct InRegisters {
  static constexpr int max_threads = 384;
  static int threads(int capacity) { return triangle(tiles_across(capacity)); }

  using Tile = double[tile_size][tile_size];

  /// Pivot `k` of the diagonal tile `stage`. Its column runs along one row of tiles, and then down one column of them.
  __device__ __forceinline__ static void publish(const Tile& tile, int row, int column, int stage, int k, Strip* strips) {
    if (column == stage) {
      Strip& strip = strips[row];
      FW_UNROLL
      for (int r = 0; r < tile_size; ++r) strip.entries[r] = r == k && row == stage ? tile[k][k] - 1 : tile[r][k];
      strip.pivot = tile[k][k];
    } else if (row == stage) {
      FW_UNROLL
      for (int c = 0; c < tile_size; ++c) strips[column].entries[c] = tile[k][c];
    }
  }

  __device__ __forceinline__ static bool sweep(const EnergySpace& space, int count) {
    const int tiles = tiles_across(count);
    // Threads that are left over follow the first tile, and write nothing.
    const bool owner = Block::rank() < triangle(tiles);
    const int row = owner ? row_in_triangle(Block::rank()) : 0;
    const int column = owner ? Block::rank() - triangle(row) : 0;
    const auto entry = [&](int r, int c) -> double& {
      return space.matrix[triangle(tile_size * row + r) + tile_size * column + c];
    };
    Tile tile;
    FW_UNROLL
    for (int r = 0; r < tile_size; ++r) {
      FW_UNROLL
      for (int c = 0; c < tile_size; ++c) tile[r][c] = c > r && row == column ? entry(c, r) : entry(r, c);
    }

    bool sound = true;
    for (int stage = 0; stage < tiles; ++stage) {
      FW_UNROLL
      for (int k = 0; k < tile_size; ++k) {
        if (tile_size * stage + k >= count + drift_terms) break;
        Strip* const strips = space.columns + k % 2 * tiles;
        if (owner) publish(tile, row, column, stage, k, strips);
        Block::sync();
        const double pivot = strips[stage].pivot;
        sound = sound && is_sound(pivot, tile_size * stage + k, count);
        const double scale = -reciprocal(pivot);
        double scaled[tile_size];
        FW_UNROLL
        for (int c = 0; c < tile_size; ++c) scaled[c] = scale * strips[column].entries[c];
        add_outer_product(tile, strips[row].entries, scaled);
      }
    }

    FW_UNROLL
    for (int r = 0; r < tile_size; ++r) {
      FW_UNROLL
      for (int c = 0; c < tile_size; ++c) {
        if (owner && (c <= r || row > column)) entry(r, c) = tile[r][c];
      }
    }
    Block::sync();
    return sound;
  }
};

/// For matrices that outgrow a multiprocessor's registers.
struct InMemory {
  static constexpr int max_threads = 1024;
  static int threads(int /*capacity*/) { return max_threads; }

  __device__ static bool sweep(const EnergySpace& space, int count) {
    const Block block;
    const int order = count + drift_terms;
    double* const column = reinterpret_cast<double*>(space.columns);
    bool sound = true;
    for (int k = 0; k < order; ++k) {
      const double pivot = space.matrix[triangle(k) + k];
      sound = sound && is_sound(pivot, k, count);
      FW_SHARE(block, i, order) column[i] = i == k ? pivot - 1 : space.matrix[triangle(greater(i, k)) + lesser(i, k)];
      block.sync();
      const double scale = -reciprocal(pivot);
      for (int i = block.rank() / warp_size; i < order; i += block.size() / warp_size) {
        const double scaled = scale * column[i];
        FW_SHARE(Warp(), j, i + 1) space.matrix[triangle(i) + j] += scaled * column[j];
      }
      block.sync();
    }
    return sound;
  }
};

template <class Where>
struct BuildEnergy {
  static constexpr int max_threads = Where::max_threads, resident_blocks = 1;
  EnergyTask task;
  SizeClass sets;

  __device__ void operator()(Index item, Arena& memory) const {
    const Block block;
    const EnergySpace space(memory, sets.capacity);
    const int count = size_of(task.sets, sets[item]);
    Status status = load_sites(task, sets[item], space.sites, space.verdict);
    if (status == Status::ok) {
      fill_system(space.sites, count, tile_size * tiles_across(count), space.matrix);
      if (!Where::sweep(space, count)) status = Status::coincident_points;
    }

    const Index set = sets[item];
    const int length = triangle(task.sets.capacity);
    const int written = status == Status::ok ? triangle(count) : 0;
    double* const packed = task.packed + set * length;
    if (status == Status::ok) {
      FW_SHARE(block, i, count) {
        double& diagonal = space.matrix[triangle(i) + i];
        diagonal = (diagonal - left_on_diagonal) / task.off_diagonal_scale;
      }
      block.sync();
    }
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
