// How the CPU shares each task among its lanes and threads.
#pragma once

#include "kernels/core/tasks.hpp"
#include "kernels/core/workers.hpp"
#include "kernels/math/rows.hpp"

namespace facewright::kernels::inline FW_TARGET {

void schedule(const Workers& workers, const PrepareTask& task);
void schedule(const Workers& workers, const StructureTask& task);
void schedule(const Workers& workers, const PairSumsTask& task);
void schedule(const Workers& workers, const NeighbourTask& task);
void schedule(const Workers& workers, const LocalKrigingTask& task);
void schedule(const Workers& workers, const ColumnSquaresTask& task);
void schedule(const Workers& workers, const EnergyTask& task);
void schedule(const Workers& workers, const SpectraTask& task);
void schedule(const Workers& workers, const AlignTask& task);
void schedule(const Workers& workers, const AlignedSumTask& task);
void schedule(const Workers& workers, const FormMatrixTask& task);
void schedule(const Workers& workers, const FormMomentsTask& task);
void schedule(const Workers& workers, const ClosestPointTask& task);
void schedule(const Workers& workers, const DeviationTask& task);
void schedule(const Workers& workers, const BootstrapTask& task);
void schedule(const Workers& workers, const PermutationTask& task);
void schedule(const Workers& workers, const FuzzyTask& task);
void schedule(const Workers& workers, const ProjectTask& task);
void schedule(const Workers& workers, const WeightedSumsTask& task);
void schedule(const Workers& workers, const ProductTask& task);
void schedule(const Workers& workers, const CorrelationTask& task);
void schedule(const Workers& workers, const InverseFactorTask& task);
void schedule(const Workers& workers, const EigenvaluesTask& task);

template <RowTask Rows>
void schedule(const Workers& workers, const Rows& task) {
  workers.for_ranges(task.count, 1024, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) run_row(task, row);
  });
}

}  // namespace facewright::kernels::inline FW_TARGET
