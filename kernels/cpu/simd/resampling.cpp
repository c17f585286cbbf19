// A resample to a lane. Threads take fixed blocks of them, whose totals are then added in order.
#include "kernels/math/resampling.hpp"

#include "kernels/cpu/simd/block_sums.hpp"
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr Index resamples_in_a_block = 256;

/// A lane that gets no draw counts nobody, or nobody in the first group, and so adds nothing.
template <class Resampling>
void resample(const Workers& workers, const Resampling& task) {
  const ResamplingSizes sizes = sizes_of(task);
  const auto sum_block = [&](Index first, Index last, Pack* counts, double* block_totals) {
    Pack *const totals = counts + sizes.people, *const memory = totals + sizes.totals;
    __builtin_memset(totals, 0, sizes.totals * sizeof(Pack));
    for (; first < last; first += lanes) {
      __builtin_memset(counts, 0, sizes.people * sizeof(Pack));
      for (int lane = 0; lane < lanes && first + lane < last; ++lane)
        draw(task, first + lane, {reinterpret_cast<double*>(counts) + lane, lanes});
      tally<Pack>(task, {counts, 1}, {memory, 1}, {totals, 1});
    }
    for (int i = 0; i < sizes.totals; ++i) block_totals[i] = sum_lanes(totals[i]);
  };
  add_by_blocks<Pack>(workers, task.draws.count, resamples_in_a_block, sizes.totals,
                      Index{sizes.people} + sizes.totals + sizes.memory, task.totals, sum_block);
}

}  // namespace

void schedule(const Workers& workers, const BootstrapTask& task) { resample(workers, task); }
void schedule(const Workers& workers, const PermutationTask& task) { resample(workers, task); }

}  // namespace facewright::kernels::inline FW_TARGET
