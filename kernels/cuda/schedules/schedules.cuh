// How the GPU shares each task among its threads, warps and blocks.
#pragma once

#include "kernels/cuda/schedules/launch.cuh"
#include "kernels/math/rows.hpp"

namespace facewright::kernels::inline FW_TARGET {

void schedule(Gpu& gpu, const PrepareTask& task);
void schedule(Gpu& gpu, const StructureTask& task);
void schedule(Gpu& gpu, const PairSumsTask& task);
void schedule(Gpu& gpu, const NeighbourTask& task);
void schedule(Gpu& gpu, const LocalKrigingTask& task);
void schedule(Gpu& gpu, const ColumnSquaresTask& task);
void schedule(Gpu& gpu, const EnergyTask& task);
void schedule(Gpu& gpu, const SpectraTask& task);
void schedule(Gpu& gpu, const AlignTask& task);
void schedule(Gpu& gpu, const AlignedSumTask& task);
void schedule(Gpu& gpu, const FormMatrixTask& task);
void schedule(Gpu& gpu, const FormMomentsTask& task);
void schedule(Gpu& gpu, const ClosestPointTask& task);
void schedule(Gpu& gpu, const DeviationTask& task);
void schedule(Gpu& gpu, const BootstrapTask& task);
void schedule(Gpu& gpu, const PermutationTask& task);
void schedule(Gpu& gpu, const FuzzyTask& task);
void schedule(Gpu& gpu, const ProjectTask& task);
void schedule(Gpu& gpu, const WeightedSumsTask& task);
void schedule(Gpu& gpu, const ProductTask& task);
void schedule(Gpu& gpu, const CorrelationTask& task);
void schedule(Gpu& gpu, const InverseFactorTask& task);

template <class Rows>
struct RunRow {
  Rows task;
  __device__ void operator()(Index row) const { run_row(task, row); }
};

template <RowTask Rows>
void schedule(Gpu& gpu, const Rows& task) {
  for_each_thread(gpu, task.count, RunRow<Rows>{task});
}

}  // namespace facewright::kernels::inline FW_TARGET
