// Fuzzy c-means. All restarts step together: a warp sums each slice of rows for each restart, and then a block moves
// each restart's centres. A restart that has finished costs nothing, so the whole GPU goes to the slow ones.
#include <vector>

#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/fuzzy.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr int rows_in_a_pass = fuzzy_rows_at_once * warp_size;
static_assert(fuzzy_row_multiple % rows_in_a_pass == 0);

struct Stepping {
  FuzzyTask task;
  Index slice_rows;
  int slices;
  double* partial;  ///< (restarts, sums, slices)
  double* settled;

  FW_INLINE int sum_count() const { return fuzzy_sum_count(task.settings.clusters, task.data.dimensions); }
  FW_INLINE int centre_values() const { return task.settings.clusters * task.data.dimensions; }
};

struct SliceSpace {
  /// One spare place in each row lets a lane read along it without a bank conflict.
  static constexpr int sum_stride = warp_size + 1;

  template <class Memory>
  FW_INLINE SliceSpace(Memory& memory, const Stepping& stepping)
      : centres(memory.template take<double>(stepping.centre_values())),
        pulls(memory.template take<double>(stepping.task.settings.clusters * rows_in_a_pass)),
        sums(memory.template take<double>(stepping.sum_count() * sum_stride)) {}

  double *centres, *pulls, *sums;
};

template <int Fixed>
struct SumSlice : Stepping {
  static constexpr int max_threads = warp_size, resident_blocks = 12;

  __device__ void operator()(Index item, Arena& memory) const {
    const Warp warp;
    const Index restart = item / slices, slice = item % slices;
    if (task.runs[restart].finished != 0) return;
    const SliceSpace space(memory, *this);
    const Strided<double> sums{space.sums + warp.rank(), SliceSpace::sum_stride};
    FW_SHARE(warp, i, centre_values()) space.centres[i] = task.centres[restart * centre_values() + i];
    for (int i = 0; i < sum_count(); ++i) sums[i] = 0;
    warp.sync();

    const FuzzyData data = task.data;
    const Index last = lesser((slice + 1) * slice_rows, data.rows);
    for (Index first = slice * slice_rows + warp.rank(); first < last; first += rows_in_a_pass) {
      const auto column = [&](int r, int j) { return data.columns[j * data.rows + first + r * warp_size]; };
      add_fuzzy_rows<Fixed, double>(column, data.dimensions, space.centres, task.settings,
                                    Strided<double>{space.pulls + warp.rank(), warp_size}, sums);
    }
    warp.sync();
    FW_SHARE(warp, i, sum_count()) {
      double total = 0;
      for (int lane = 0; lane < warp_size; ++lane) total += space.sums[i * SliceSpace::sum_stride + lane];
      partial[(restart * sum_count() + i) * slices + slice] = total;
    }
  }
};

struct AdvanceSpace {
  template <class Memory>
  FW_INLINE AdvanceSpace(Memory& memory, const Stepping& stepping)
      : sums(memory.template take<double>(stepping.sum_count())),
        centres(memory.template take<double>(stepping.centre_values())),
        settled(memory.template take<double>(stepping.centre_values())) {}

  double *sums, *centres, *settled;
};

struct Advance : Stepping {
  static constexpr int max_threads = 640, resident_blocks = 1;

  /// A thread to a sum, or a warp where there are many slices.
  template <class Team>
  __device__ void add_slices(const Team& team, Index restart, double* sums) const {
    for (int i = Block::rank() / team.size(); i < sum_count(); i += Block::size() / team.size()) {
      double total = 0;
      FW_SHARE(team, slice, slices) total += partial[(restart * sum_count() + i) * slices + slice];
      total = sum(team, total);
      if (team.rank() == 0) sums[i] = total;
    }
  }

  __device__ void operator()(Index restart, Arena& memory) const {
    const Block block;
    const FuzzyRun run = task.runs[restart];
    if (run.finished != 0) return;
    const AdvanceSpace space(memory, *this);
    const Index first = restart * centre_values();
    FW_SHARE(block, i, centre_values()) {
      space.centres[i] = task.centres[first + i];
      space.settled[i] = run.steps > 0 ? settled[first + i] : 0;
    }
    if (slices < warp_size) {
      add_slices(Serial(), restart, space.sums);
    } else {
      add_slices(Warp(), restart, space.sums);
    }
    block.sync();
    block.lead([&](const Warp& warp) {
      const FuzzyRun next =
          advance_centres(warp, task.settings, task.data.dimensions, space.sums, space.centres, space.settled, run);
      if (warp.rank() == 0) task.runs[restart] = next;
    });
    FW_SHARE(block, i, centre_values()) {
      task.centres[first + i] = space.centres[i];
      settled[first + i] = space.settled[i];
    }
  }
};

bool have_finished(Gpu& gpu, const FuzzyTask& task) {
  std::vector<FuzzyRun> runs(task.restarts);
  gpu.download(task.runs, runs.data(), runs.size() * sizeof(FuzzyRun));
  return std::all_of(runs.begin(), runs.end(), [](const FuzzyRun& run) { return run.finished != 0; });
}

void converge(Gpu& gpu, const Stepping& stepping) {
  constexpr int steps_between_looks = 12;
  const FuzzyTask& task = stepping.task;
  const int threads =
      threads_for(stepping.sum_count() * (stepping.slices < warp_size ? 1 : warp_size), Advance::max_threads);
  do {
    for (int step = 0; step < steps_between_looks; ++step) {
      with_fixed_dimensions(task, [&](auto fixed) {
        for_each_block(gpu, Index{task.restarts} * stepping.slices, warp_size, bytes_for<SliceSpace>(stepping),
                       SumSlice<decltype(fixed)::value>{stepping});
      });
      for_each_block(gpu, task.restarts, threads, bytes_for<AdvanceSpace>(stepping), Advance{stepping});
    }
  } while (!have_finished(gpu, task));
}

}  // namespace

void schedule(Gpu& gpu, const FuzzyTask& task) {
  // The slices depend on the rows alone, so that neither the GPU nor its memory changes the rounding.
  constexpr Index least_passes = 3;
  constexpr Index most_slices = 1024;
  Stepping stepping{task};
  stepping.slice_rows =
      rows_in_a_pass * std::max(least_passes, divide_up(task.data.rows, most_slices * rows_in_a_pass));
  stepping.slices = static_cast<int>(divide_up(task.data.rows, stepping.slice_rows));

  const Index partial_sums = Index{stepping.slices} * stepping.sum_count();
  const Index batch = gpu.scratch_items(task.restarts, partial_sums * sizeof(double));
  const auto partial = gpu.scratch<double>(batch * partial_sums);
  const auto settled = gpu.scratch<double>(batch * stepping.centre_values());
  stepping.partial = partial.get();
  stepping.settled = settled.get();
  for (Index first = 0; first < task.restarts; first += batch) {
    stepping.task.restarts = static_cast<int>(std::min(batch, task.restarts - first));
    stepping.task.centres = task.centres + first * stepping.centre_values();
    stepping.task.runs = task.runs + first;
    converge(gpu, stepping);
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
