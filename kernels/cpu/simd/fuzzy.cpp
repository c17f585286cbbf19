// Fuzzy c-means, one row to a lane. No lane waits for a slower restart, and a thread that finishes one takes the next.
#include "kernels/math/fuzzy.hpp"

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {
namespace {

constexpr Index fuzzy_block_rows = 4096;

template <int Fixed>
void sum_block(const FuzzyData data, const FuzzySettings settings, const double* __restrict centres, Index block,
               Pack* __restrict scratch, double* totals) {
  const int count = fuzzy_sum_count(settings.clusters, data.dimensions);
  Pack* const sums = scratch;
  for (int i = 0; i < count; ++i) sums[i] = 0.0;
  const Index last = lesser((block + 1) * fuzzy_block_rows, data.rows);
  for (Index first = block * fuzzy_block_rows; first < last; first += Index{fuzzy_rows_at_once} * lanes) {
    const auto column = [&](int r, int j)
                            FW_INLINE_LAMBDA { return load(data.columns + j * data.rows + first + Index{r} * lanes); };
    add_fuzzy_rows<Fixed, Pack>(column, data.dimensions, centres, settings, scratch + count, sums);
  }
  for (int i = 0; i < count; ++i) totals[i] = sum_lanes(sums[i]);
}

template <int Fixed>
void converge(const Workers& workers, const FuzzyTask& task, Index restart) {
  const int dimensions = task.data.dimensions;
  const int clusters = task.settings.clusters;
  const Index count = fuzzy_sum_count(clusters, dimensions);
  const Index blocks = divide_up(task.data.rows, fuzzy_block_rows);
  const Scratch<double> sums(blocks * count), settled(Index{clusters} * dimensions);
  double* const centres = task.centres + restart * clusters * dimensions;

  FuzzyRun run = task.runs[restart];
  while (run.finished == 0) {
    workers.for_ranges(blocks, 2, [&](Index first, Index last) {
      const Scratch<Pack> scratch(count + Index{clusters} * fuzzy_rows_at_once);
      for (Index block = first; block < last; ++block) {
        sum_block<Fixed>(task.data, task.settings, centres, block, scratch.data(), sums.data() + block * count);
      }
    });
    for (Index i = 0; i < count; ++i) run_row(BlockSumTask{sums.data() + count, blocks - 1, count, sums.data()}, i);
    run = advance_centres(Serial(), task.settings, dimensions, sums.data(), centres, settled.data(), run);
  }
  task.runs[restart] = run;
}

}  // namespace

void schedule(const Workers& workers, const FuzzyTask& task) {
  with_fixed_dimensions(task, [&](auto fixed) {
    workers.for_each(task.restarts, [&](Index restart) { converge<fixed()>(workers, task, restart); });
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
