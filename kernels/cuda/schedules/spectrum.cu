// Spectra of energy matrices, in three kernels that each get the team that suits them: a block reduces each set to a
// tridiagonal matrix, a thread runs each chain of QL steps, and a thread follows each point of the eigenvectors.
#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/cuda/schedules/system.cuh"
#include "kernels/cuda/size_classes.hpp"
#include "kernels/math/spectrum.hpp"
#include "kernels/math/tridiagonal.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

/// What one set leaves in global memory between kernels.
struct Record {
  template <class Memory>
  FW_INLINE Record(Memory& memory, int capacity, bool with_vectors)
      : diagonal(memory.template take<double>(capacity)),
        off_diagonal(memory.template take<double>(capacity)),
        reflections(memory.template take<double>(with_vectors ? triangle(capacity + 1) : 0)),
        ranks(memory.template take<int>(with_vectors ? capacity : 0)),
        log{memory.template take<Rotation<double>>(with_vectors ? max_ql_rotations(capacity) : 0),
            memory.template take<int>(with_vectors ? max_ql_steps(capacity) : 0)} {}

  double *diagonal, *off_diagonal, *reflections;
  int* ranks;
  RotationLog<double> log;
};

struct Batch {
  SpectraTask task;
  SizeClass sets;
  std::byte* records;
  std::size_t record_bytes;

  __device__ Record record(Index item) const {
    Arena memory(records + item * record_bytes);
    return {memory, sets.capacity, task.vectors != nullptr};
  }
};

/// A thread goes down each column, and then along the same row. Packed rows start in different banks, so neither
/// pass has a conflict.
__device__ __forceinline__ void update_and_multiply(const ReductionSpace<double>& space, int order, const double* u) {
  const Block block;
  FW_SHARE(block, j, order) {
    const double v = space.v[j], w = space.w[j];
    double total = 0;
    // The whole warp takes the same row, so that v, w and u are broadcast.
    int i = j - Warp::rank();
    double* __restrict entry = space.matrix + triangle(i) + j;
#pragma unroll 4
    for (; i < order; entry += ++i) {
      if (i >= j) total += u[i] * (*entry = reflected(*entry, space.v[i], space.w[i], v, w));
    }
    space.product[j] = total;
  }
  block.sync();
  FW_SHARE(block, i, order) {
    const double* const row = space.matrix + triangle(i);
    double total = space.product[i];
#pragma unroll 4
    for (int j = 0; j < i; ++j) total += row[j] * u[j];
    space.product[i] = total;
  }
}

struct BlockSpace : ReductionSpace<double> {
  template <class Memory>
  FW_INLINE BlockSpace(Memory& memory, int capacity)
      : ReductionSpace<double>(memory, capacity), subject(memory.template take<Subject>(1)) {}

  Subject* subject;
};

struct Reduce : Batch {
  static constexpr int max_threads = 512, resident_blocks = 2;

  __device__ void operator()(Index item, Arena& memory) const {
    const Block block;
    const BlockSpace space(memory, sets.capacity);
    load_sites(task, sets[item], space.sites, space.subject);
    const auto [set, count, status] = *space.subject;
    if (block.rank() == 0) task.statuses[set] = status;
    if (status != Status::ok) return;

    fill_system(space.sites, count, count, space.matrix);
    // The sites have served their turn.
    double* const diagonal = space.sites.x;
    double* const off_diagonal = space.sites.y;
    tridiagonalise(block, space, count, diagonal, off_diagonal,
                   [&](int order, const double* u) { update_and_multiply(space, order, u); });
    const Record kept = record(item);
    FW_SHARE(block, i, count) {
      kept.diagonal[i] = diagonal[i];
      kept.off_diagonal[i] = off_diagonal[i];
    }
    if (task.vectors != nullptr) {
      FW_SHARE(block, i, triangle(count + 1) - 1) kept.reflections[i] = space.matrix[i];
    }
  }
};

/// An array for each lane of a warp, interleaved.
template <class Memory>
FW_INLINE double* take_for_lanes(Memory& memory, int count) {
  return memory.template take<double>(count * warp_size);
}
__device__ Strided<double> own_part(double* interleaved) { return {interleaved + Warp::rank(), warp_size}; }

struct QlSpace {
  template <class Memory>
  FW_INLINE QlSpace(Memory& memory, int capacity)
      : diagonals(take_for_lanes(memory, capacity - drift_terms)),
        off_diagonals(take_for_lanes(memory, capacity - drift_terms)) {}

  double *diagonals, *off_diagonals;
};

template <bool WithVectors>
struct Diagonalise : Batch {
  static constexpr int max_threads = warp_size, resident_blocks = 16;

  __device__ void operator()(Index group, Arena& memory) const {
    const Index item = group * warp_size + Warp::rank();
    if (item >= sets.count) return;
    const QlSpace space(memory, sets.capacity);
    const Strided<double> diagonal = own_part(space.diagonals), off_diagonal = own_part(space.off_diagonals);
    const Record kept = record(item);
    const Index set = sets[item];
    int order = size_of(task.sets, set) - drift_terms;

    Outcome<double> outcome{static_cast<double>(task.statuses[set])};
    if (outcome.ok()) {
      for (int i = 0; i < order; ++i) {
        diagonal[i] = kept.diagonal[i];
        off_diagonal[i] = kept.off_diagonal[i];
      }
      diagonalise<WithVectors>(diagonal, off_diagonal, order, kept.log, outcome);
      require_distinct_sites(diagonal, order, outcome);
      task.statuses[set] = to_status(outcome.code);
    }
    if (!outcome.ok()) order = 0;

    const int length = task.sets.capacity - drift_terms;
    double* const values = task.values + set * length;
    const double sill = task.sills[set];
    for (int i = 0; i < order; ++i) {
      const int rank = static_cast<int>(rank_of<double>(diagonal, order, i));
      values[rank] = energy_eigenvalue(diagonal[i], sill);
      if constexpr (WithVectors) kept.ranks[i] = rank;
    }
    for (int i = order; i < length; ++i) values[i] = 0;
  }
};

/// A stretch of one set's record that a warp holds in shared memory, so that it waits on global memory once for many
/// steps. Reflections are read backwards, and rotations forwards.
class Window {
 public:
  FW_INLINE static int doubles(int capacity) { return greater(2 * capacity + 2, 256); }

  __device__ Window(double* room, int capacity, const Record& record)
      : room_(room),
        size_(doubles(capacity)),
        start_(record.reflections),
        end_(reinterpret_cast<const double*>(record.log.tops)) {}

  __device__ const double* operator()(const double* first, int count) {
    if (first < held_ || first + count > held_ + size_) {
      load(first - lesser(static_cast<int>(first - start_), size_ - count));
    }
    return room_ + (first - held_);
  }

  __device__ const Rotation<double>* operator()(const Rotation<double>* rotations, int count) {
    const auto* first = reinterpret_cast<const double*>(rotations);
    if (!rotating_ || first + 2 * count > held_ + size_) load(first);
    rotating_ = true;
    return reinterpret_cast<const Rotation<double>*>(room_ + (first - held_));
  }

 private:
  __device__ void load(const double* first) {
    const Warp warp;
    const int count = static_cast<int>(lesser(Index{size_}, Index{end_ - first}));
    warp.sync();
#pragma unroll 4
    FW_SHARE(warp, i, count) room_[i] = first[i];
    warp.sync();
    held_ = first;
  }

  double* room_;
  int size_;
  const double *start_, *end_;
  const double* held_ = end_;
  bool rotating_ = false;
};

struct VectorSpace {
  template <class Memory>
  FW_INLINE VectorSpace(Memory& memory, int capacity)
      : window(memory.template take<double>(Window::doubles(capacity))), entries(take_for_lanes(memory, capacity)) {}

  double *window, *entries;
};

struct FindVectors : Batch {
  static constexpr int max_threads = warp_size, resident_blocks = 16;

  FW_INLINE int warps_in_a_set() const { return divide_up(task.sets.capacity, warp_size); }

  __device__ void operator()(Index part, Arena& memory) const {
    const Index item = part / warps_in_a_set();
    const int first_point = static_cast<int>(part % warps_in_a_set()) * warp_size;
    const int point = first_point + Warp::rank();
    const Index set = sets[item];
    const int count = task.statuses[set] == Status::ok ? size_of(task.sets, set) : 0;
    const VectorSpace space(memory, sets.capacity);
    const Strided<double> entries = own_part(space.entries);
    const Record kept = record(item);
    if (first_point < count) {
      eigenvector_entries<1>(kept.reflections, kept.log, count, point, entries,
                             Window(space.window, sets.capacity, kept));
    }

    const int capacity = task.sets.capacity;
    if (point >= capacity) return;
    double* const vectors = task.vectors + set * (capacity - drift_terms) * capacity + point;
    for (int mode = 0; mode < capacity - drift_terms; ++mode) {
      const bool found = mode < count - drift_terms && point < count;
      vectors[(found ? kept.ranks[mode] : mode) * capacity] = found ? entries[mode] : 0;
    }
  }
};

void solve(Gpu& gpu, const Batch& batch) {
  const Index count = batch.sets.count;
  const int capacity = batch.sets.capacity;
  for_each_block(gpu, count, threads_for(capacity, Reduce::max_threads), bytes_for<BlockSpace>(capacity),
                 Reduce{batch});
  const Index groups = divide_up<Index>(count, warp_size);
  if (batch.task.vectors == nullptr) {
    return for_each_block(gpu, groups, warp_size, bytes_for<QlSpace>(capacity), Diagonalise<false>{batch});
  }
  for_each_block(gpu, groups, warp_size, bytes_for<QlSpace>(capacity), Diagonalise<true>{batch});
  const FindVectors find{batch};
  for_each_block(gpu, count * find.warps_in_a_set(), warp_size, bytes_for<VectorSpace>(capacity), find);
}

}  // namespace

void schedule(Gpu& gpu, const SpectraTask& task) {
  for_each_size_class(gpu, task.sets, [&](SizeClass sets) {
    const std::size_t record_bytes = bytes_for<Record>(sets.capacity, task.vectors != nullptr);
    const Index step = gpu.scratch_items(sets.count, record_bytes);
    const auto records = gpu.scratch<std::byte>(step * record_bytes);
    for (Index first = 0; first < sets.count; first += step) {
      const SizeClass part{sets.members, first, std::min(step, sets.count - first), sets.capacity};
      solve(gpu, {task, part, records.get(), record_bytes});
    }
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
