// The parts of a tiled Cholesky factorisation that are not products.
#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/math/correlation.hpp"
#include "kernels/math/inverse_factor.hpp"

namespace facewright::kernels::inline FW_TARGET {

void schedule(const Workers& workers, const CorrelationTask& task) {
  constexpr Index least_shared_entries = Index{1} << 15;
  for (Index item = 0; item < task.block.count; ++item) {
    const Matrices block = task.block.item(item);
    const double* const x = task.sites + 2 * item * task.order + task.first;
    const double* const y = x + task.order;
    const double* const column_x = task.places != nullptr ? task.places : x;
    const double* const column_y = task.places != nullptr ? task.places + block.columns : y;
    workers.for_ranges(block.rows, divide_up(least_shared_entries, block.columns), [&](Index first, Index last) {
      const VariogramShape shape = task.shape;
      for (Index i = first; i < last; ++i) {
        double* const row = &block(i, 0);
        const Pack row_x = x[i], row_y = y[i];
        for (Index j = 0, end = block.columns; j < end; j += lanes) {
          store(correlation(shape, row_x - load(column_x + j), row_y - load(column_y + j)), row + j);
        }
      }
    });
  }
}

void schedule(const Workers& /*workers*/, const InverseFactorTask& task) {
  for (Index item = 0; item < task.tiles.count; ++item)
    invert_factor(Serial(), task, item, task.inverses.item(item).data);
}

}  // namespace facewright::kernels::inline FW_TARGET
