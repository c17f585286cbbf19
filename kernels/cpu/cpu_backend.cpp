#include "kernels/cpu/cpu_backend.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

#include "facewright/error.hpp"
#include "kernels/core/pieces.hpp"
#include "kernels/cpu/host_memory.hpp"

namespace facewright {
namespace kernels {

// simd/dispatch.cpp, built once for each instruction set.
using VectorKernels = void(const Workers&, const Task&);
namespace baseline {
VectorKernels run_vectorised;
}
namespace avx2 {
VectorKernels run_vectorised;
}
namespace avx512 {
VectorKernels run_vectorised;
}

namespace {

VectorKernels* vector_kernels([[maybe_unused]] InstructionSet instructions) {
#ifdef __x86_64__
  if (instructions == InstructionSet::avx512) return avx512::run_vectorised;
  if (instructions == InstructionSet::avx2) return avx2::run_vectorised;
#endif
  return baseline::run_vectorised;
}

InstructionSet resolve(InstructionSet wanted) {
  const auto supported = supported_instruction_sets();
  if (wanted == InstructionSet::best) return supported.back();
  if (wanted > supported.back()) throw DeviceError(fmt::format("this CPU does not have {}", name(wanted)));
  return wanted;
}

void run_library(const SymmetricEigenTask& task) {
  for (Index item = 0; item < task.count; ++item) {
    Eigen::Map<Eigen::MatrixXd> matrix(task.matrix + item * task.order * task.order, task.order, task.order);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
    if (solver.info() != Eigen::Success) throw Error(std::string(describe(Status::not_converged)));
    matrix = solver.eigenvectors();
    std::ranges::copy(solver.eigenvalues(), task.values + item * task.order);
  }
}

void run_library(const SortTask& task) { std::sort(task.values, task.values + task.count); }

void run_library(const SumOfSquaresTask& task) {
  *task.sum = std::inner_product(task.values, task.values + task.count, task.values, 0.0);
}

void run_library(const LargestRowTask& task) {
  Index best = task.selection != nullptr ? task.selection[0] : 0;
  for (Index i = 1; i < task.count; ++i) {
    const Index row = task.selection != nullptr ? task.selection[i] : i;
    if (task.column[row * task.stride] > task.column[best * task.stride]) best = row;
  }
  *task.row = best;
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const ExecutorOptions& options)
      : Backend(options.threads), instructions_(resolve(options.instructions)), given_memory_(options.working_memory) {}

  Device device() const override { return Device::cpu; }
  std::string description() const override {
    const int threads = workers().threads();
    return fmt::format("{}, {} thread{}", name(instructions_), threads, threads == 1 ? "" : "s");
  }
  std::size_t working_memory() const override { return given_memory_ > 0 ? given_memory_ : std::size_t{768} << 20; }
  std::size_t memory_limit() const override {
    return given_memory_ > 0 ? std::min(given_memory_, free_host_memory()) : free_host_memory();
  }
  // Few enough that their energy matrices are still in the cache when they are read again.
  Index chunk_faces() const override { return Index{512} * workers().threads(); }
  Traffic traffic() const override { return {}; }
  InstructionSet instructions() const override { return instructions_; }

  void* allocate(std::size_t bytes) override { return detail::allocate_host(bytes); }
  void release(void* memory) noexcept override { detail::release_host(memory); }

  void* upload(std::span<const Bytes> pieces) override {
    const Pieces source(pieces);
    void* memory = allocate(source.size());
    source.copy(workers(), 0, source.size(), memory);
    return memory;
  }

  void download(const void* source, void* host, std::size_t bytes) override {
    copy_bytes(workers(), source, bytes, host);
  }

  void run(const Task& task) override {
    std::visit(
        [&](const auto& held) {
          if constexpr (requires { run_library(held); }) {
            run_library(held);
          } else {
            vector_kernels(instructions_)(workers(), task);
          }
        },
        task);
  }

  void synchronise() override {}

 private:
  InstructionSet instructions_;
  std::size_t given_memory_;
};

}  // namespace

std::shared_ptr<Backend> make_cpu_backend(const ExecutorOptions& options) {
  return std::make_shared<CpuBackend>(options);
}

}  // namespace kernels

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(InstructionSet::avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
      sets.push_back(InstructionSet::avx512);
    }
  }
#endif
  return sets;
}

}  // namespace facewright
