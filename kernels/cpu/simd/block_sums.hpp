// Sums over forms, which come out the same on any number of threads.
#pragma once

#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/cpu/simd/scratch.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// Calls sum_block(first form, last form, scratch, its `width` sums) for each block, and adds them to `totals` in
/// order.
template <class Value, class SumBlock>
void add_form_blocks(const Workers& workers, Index forms, Index width, Index scratch_size, double* totals,
                     const SumBlock& sum_block) {
  const Index blocks = divide_up(forms, forms_in_a_block);
  const Scratch<double> sums(blocks * width);
  workers.for_ranges(blocks, 1, [&](Index first, Index last) {
    const Scratch<Value> scratch(scratch_size);
    for (Index block = first; block < last; ++block) {
      sum_block(block * forms_in_a_block, lesser((block + 1) * forms_in_a_block, forms), scratch.data(),
                &sums[block * width]);
    }
  });
  schedule(workers, BlockSumTask{sums.data(), blocks, width, totals});
}

}  // namespace facewright::kernels::inline FW_TARGET
