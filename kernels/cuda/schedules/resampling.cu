// A resample to a thread. Their memory is interleaved, so a warp reads whole lines, and all read the same person.
#include <climits>

#include "kernels/cuda/schedules/schedules.cuh"
#include "kernels/math/resampling.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

template <class Resampling>
struct Resample {
  Resampling task;
  double *totals, *memory;
  int threads;

  __device__ void operator()(Index thread) const {
    const ResamplingSizes sizes = sizes_of(task);
    Strided<double> rest{memory + thread, threads};
    const Strided<double> counts = take_entries(rest, sizes.people), own{totals + thread, threads};
    for (int i = 0; i < sizes.totals; ++i) own[i] = 0;
    for (Index resample = thread; resample < task.draws.count; resample += threads) {
      for (int person = 0; person < sizes.people; ++person) counts[person] = 0;
      draw(task, resample, counts);
      tally<double>(task, counts, rest, own);
    }
  }
};

/// One total to a warp.
struct AddThreadsTotals {
  static constexpr int max_threads = warp_size, resident_blocks = 16;
  const double* by_thread;
  int threads;
  double* totals;

  __device__ void operator()(Index entry, Arena& /*memory*/) const {
    double total = 0;
    FW_SHARE(Warp(), thread, threads) total += by_thread[entry * threads + thread];
    total = sum(Warp(), total);
    if (Warp::rank() == 0) totals[entry] += total;
  }
};

template <class Resampling>
void resample(Gpu& gpu, const Resampling& task) {
  const ResamplingSizes sizes = sizes_of(task);
  const Index each = Index{sizes.people} + sizes.memory + sizes.totals;
  const auto threads =
      static_cast<int>(gpu.scratch_items(std::min(task.draws.count, INT_MAX / each), each * sizeof(double)));
  const auto memory = gpu.scratch<double>(threads * each);
  double* const totals = memory.get();
  for_each_thread(gpu, threads, Resample<Resampling>{task, totals, totals + Index{threads} * sizes.totals, threads});
  for_each_block(gpu, sizes.totals, warp_size, 0, AddThreadsTotals{totals, threads, task.totals});
}

}  // namespace

void schedule(Gpu& gpu, const BootstrapTask& task) { resample(gpu, task); }
void schedule(Gpu& gpu, const PermutationTask& task) { resample(gpu, task); }

}  // namespace facewright::kernels::inline FW_TARGET
