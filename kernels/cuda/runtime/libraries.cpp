#include "kernels/cuda/runtime/libraries.hpp"

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>

#include <algorithm>
#include <string>
#include <vector>

#include "kernels/cuda/runtime/handles.hpp"

namespace facewright::kernels {
namespace {

/// Looks where the loader does, and then in the toolkit of the build. The library stays loaded.
void* open_library(const std::string& name) {
  for (const std::string& path : {name, FACEWRIGHT_CUDA_LIBRARIES "/" + name}) {
    if (void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  throw DeviceError(name + " cannot be loaded: " + dlerror());
}

template <class Function>
Function* find(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) throw DeviceError(std::string("CUDA's libraries have no ") + name);
  return reinterpret_cast<Function*>(function);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define FW_IMPORT(library, name) decltype(::name)* name = find<decltype(::name)>(library, #name)

/// Both libraries return 0 for success.
void require(int status, const char* call) {
  if (status != 0) throw DeviceError(std::string(call) + " failed with status " + std::to_string(status));
}

constexpr auto stored_half = CUBLAS_FILL_MODE_LOWER;

/// It may go as soon as the last call that uses it is queued.
template <class T>
auto borrow(Driver& driver, std::size_t count) {
  const auto release = [&driver](T* memory) { driver.release(memory); };
  void* const memory = driver.allocate(std::max<std::size_t>(count, 1) * sizeof(T), Stream::compute);
  return std::unique_ptr<T, decltype(release)>(static_cast<T*>(memory), release);
}

}  // namespace

struct Libraries::Loaded {
  void* blas_library = open_library("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR));
  FW_IMPORT(blas_library, cublasCreate_v2);
  FW_IMPORT(blas_library, cublasDestroy_v2);
  FW_IMPORT(blas_library, cublasSetStream_v2);
  FW_IMPORT(blas_library, cublasDgemmStridedBatched);

  void* solver_library = open_library("libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR));
  FW_IMPORT(solver_library, cusolverDnCreate);
  FW_IMPORT(solver_library, cusolverDnDestroy);
  FW_IMPORT(solver_library, cusolverDnSetStream);
  FW_IMPORT(solver_library, cusolverDnDsyevd_bufferSize);
  FW_IMPORT(solver_library, cusolverDnDsyevd);
  FW_IMPORT(solver_library, cusolverDnCreateParams);
  FW_IMPORT(solver_library, cusolverDnDestroyParams);
  FW_IMPORT(solver_library, cusolverDnXsyevBatched_bufferSize);
  FW_IMPORT(solver_library, cusolverDnXsyevBatched);

  std::unique_ptr<cublasContext, decltype(cublasDestroy_v2)> blas{nullptr, cublasDestroy_v2};
  std::unique_ptr<cusolverDnContext, decltype(cusolverDnDestroy)> solver{nullptr, cusolverDnDestroy};
  std::unique_ptr<cusolverDnParams, decltype(cusolverDnDestroyParams)> parameters{nullptr, cusolverDnDestroyParams};
};

Libraries::Libraries(cudaStream_t stream) : loaded_(std::make_unique<Loaded>()), stream_(stream) {
  cublasHandle_t blas = nullptr;
  require(loaded_->cublasCreate_v2(&blas), "cublasCreate");
  loaded_->blas.reset(blas);
  require(loaded_->cublasSetStream_v2(blas, stream), "cublasSetStream");

  cusolverDnHandle_t solver = nullptr;
  require(loaded_->cusolverDnCreate(&solver), "cusolverDnCreate");
  loaded_->solver.reset(solver);
  require(loaded_->cusolverDnSetStream(solver, stream), "cusolverDnSetStream");

  cusolverDnParams_t parameters = nullptr;
  require(loaded_->cusolverDnCreateParams(&parameters), "cusolverDnCreateParams");
  loaded_->parameters.reset(parameters);
}

Libraries::~Libraries() = default;

void Libraries::run(const Gemm& product) {
  const auto& [m, n, k, batches, alpha, beta, a, b, c] = product;
  require(loaded_->cublasDgemmStridedBatched(loaded_->blas.get(), a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                                             b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &alpha, a.first,
                                             a.leading, a.batch_stride, b.first, b.leading, b.batch_stride, &beta,
                                             c.first, c.leading, c.batch_stride, batches),
          "cublasDgemmStridedBatched");
}

void Libraries::run(const SymmetricEigenTask& task, Driver& driver) {
  // cuSOLVER may want a megabyte of workspace for each matrix of a batch.
  constexpr Index most_at_once = 256;
  for (Index first = 0; first < task.count; first += most_at_once) {
    const SymmetricEigenTask part{task.matrix + first * task.order * task.order, task.order,
                                  task.values + first * task.order, std::min(most_at_once, task.count - first)};
    const bool converged = part.count == 1
                               ? diagonalise_one(dense(part.matrix, part.order, part.order), part.values, true, driver)
                               : diagonalise_many(part, driver);
    if (!converged) throw DeviceError("cuSOLVER's eigenvalues did not converge");
  }
}

void Libraries::run(const EigenvaluesTask& task, Driver& driver) {
  *task.converged = diagonalise_one(task.matrix, task.values, false, driver);
}

bool Libraries::diagonalise_one(const Matrices& matrix, double* values, bool with_vectors, Driver& driver) {
  const auto job = with_vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  const int order = static_cast<int>(matrix.rows), leading = static_cast<int>(matrix.stride);
  cusolverDnHandle_t solver = loaded_->solver.get();
  int length = 0;
  require(loaded_->cusolverDnDsyevd_bufferSize(solver, job, stored_half, order, matrix.data, leading, values, &length),
          "cusolverDnDsyevd_bufferSize");
  const auto work = borrow<double>(driver, length);
  const auto info = borrow<int>(driver, 1);
  require(loaded_->cusolverDnDsyevd(solver, job, stored_half, order, matrix.data, leading, values, work.get(), length,
                                    info.get()),
          "cusolverDnDsyevd");
  return all_zero(info.get(), 1, driver);
}

bool Libraries::diagonalise_many(const SymmetricEigenTask& task, Driver& driver) {
  const auto call = [&](auto* function, auto... workspace) {
    return function(loaded_->solver.get(), loaded_->parameters.get(), CUSOLVER_EIG_MODE_VECTOR, stored_half, task.order,
                    CUDA_R_64F, task.matrix, task.order, CUDA_R_64F, task.values, CUDA_R_64F, workspace..., task.count);
  };
  std::size_t device_bytes = 0, host_bytes = 0;
  require(call(loaded_->cusolverDnXsyevBatched_bufferSize, &device_bytes, &host_bytes),
          "cusolverDnXsyevBatched_bufferSize");
  const auto work = borrow<std::byte>(driver, device_bytes);
  const auto infos = borrow<int>(driver, task.count);
  std::vector<std::byte> host_work(host_bytes);
  require(call(loaded_->cusolverDnXsyevBatched, work.get(), device_bytes, host_work.data(), host_bytes, infos.get()),
          "cusolverDnXsyevBatched");
  return all_zero(infos.get(), task.count, driver);
}

bool Libraries::all_zero(const int* infos, Index count, Driver& driver) {
  std::vector<int> outcomes(count);
  check(cudaMemcpyAsync(outcomes.data(), infos, count * sizeof(int), cudaMemcpyDeviceToHost, stream_),
        "finding eigenvalues");
  driver.synchronise();
  return std::ranges::count(outcomes, 0) == count;
}

}  // namespace facewright::kernels
