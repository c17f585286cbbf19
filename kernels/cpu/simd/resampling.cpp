// A resample to a lane. Threads take fixed blocks of them, whose totals are then added in order.
#include "kernels/math/resampling.hpp"

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr Index resamples_in_a_block = 256;

/// A lane that gets no draw counts nobody, or nobody in the first group, and so adds nothing.
template <class Resampling>
void resample_block(const Resampling& task, Index block, double* block_totals) {
  const ResamplingSizes sizes = sizes_of(task);
  const Scratch<Pack> counts(sizes.people), memory(sizes.memory), totals(sizes.totals);
  __builtin_memset(totals.data(), 0, sizes.totals * sizeof(Pack));
  const Index last = lesser((block + 1) * resamples_in_a_block, task.draws.count);
  for (Index first = block * resamples_in_a_block; first < last; first += lanes) {
    __builtin_memset(counts.data(), 0, sizes.people * sizeof(Pack));
    for (int lane = 0; lane < lanes && first + lane < last; ++lane)
      draw(task, first + lane, {reinterpret_cast<double*>(counts.data()) + lane, lanes});
    tally<Pack>(task, {counts.data(), 1}, {memory.data(), 1}, {totals.data(), 1});
  }
  for (int i = 0; i < sizes.totals; ++i) block_totals[i] = sum_lanes(totals[i]);
}

template <class Resampling>
void resample(const Workers& workers, const Resampling& task) {
  const Index blocks = divide_up(task.draws.count, resamples_in_a_block), totals = sizes_of(task).totals;
  const Scratch<double> partial(blocks * totals);
  workers.for_each(blocks, [&](Index block) { resample_block(task, block, partial.data() + block * totals); });
  schedule(workers, BlockSumTask{partial.data(), blocks, totals, task.totals});
}

}  // namespace

void schedule(const Workers& workers, const BootstrapTask& task) { resample(workers, task); }
void schedule(const Workers& workers, const PermutationTask& task) { resample(workers, task); }

}  // namespace facewright::kernels::inline FW_TARGET
