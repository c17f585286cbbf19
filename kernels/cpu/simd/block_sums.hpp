// Sums over forms or resamples, which come out the same on any number of threads.
#pragma once

#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Calls sum_block(first item, last item, scratch, its `width` sums) for each block, and adds them to `totals` in
/// order.
template <class Value, class SumBlock>
void add_by_blocks(const Workers& workers, Index items, Index block_items, Index width, Index scratch_size,
                   double* totals, const SumBlock& sum_block) {
  const Index blocks = divide_up(items, block_items);
  const Scratch<double> sums(blocks * width);
  workers.for_ranges(blocks, 1, [&](Index first, Index last) {
    const Scratch<Value> scratch(scratch_size);
    for (Index block = first; block < last; ++block) {
      sum_block(block * block_items, lesser((block + 1) * block_items, items), scratch.data(), &sums[block * width]);
    }
  });
  schedule(workers, BlockSumTask{sums.data(), blocks, width, totals});
}

}  // namespace facewright::kernels::inline FW_TARGET
