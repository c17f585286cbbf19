#include "kernels/cuda/runtime/libraries.hpp"

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>

#include <string>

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

#define FW_IMPORT(library, name) decltype(::name)* name = find<decltype(::name)>(library, #name)

/// Both libraries return 0 for success.
void require(int status, const char* call) {
  if (status != 0) throw DeviceError(std::string(call) + " failed with status " + std::to_string(status));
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

  std::unique_ptr<cublasContext, decltype(cublasDestroy_v2)> blas{nullptr, cublasDestroy_v2};
  std::unique_ptr<cusolverDnContext, decltype(cusolverDnDestroy)> solver{nullptr, cusolverDnDestroy};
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
}

Libraries::~Libraries() = default;

void Libraries::run(const Gemm& product) {
  const double one = 1, zero = 0;
  require(loaded_->cublasDgemmStridedBatched(
              loaded_->blas.get(), CUBLAS_OP_N, product.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, product.m, product.n,
              product.k, &one, product.a, product.lda, product.stride_a, product.b, product.ldb, product.stride_b,
              &zero, product.c, product.m, Index{product.m} * product.n, product.batches),
          "cublasDgemmStridedBatched");
}

void Libraries::run(const SymmetricEigenTask& task, Driver& driver) {
  constexpr auto job = CUSOLVER_EIG_MODE_VECTOR;
  constexpr auto half = CUBLAS_FILL_MODE_LOWER;
  cusolverDnHandle_t solver = loaded_->solver.get();
  int length = 0;
  require(loaded_->cusolverDnDsyevd_bufferSize(solver, job, half, task.order, task.matrix, task.order, task.values,
                                               &length),
          "cusolverDnDsyevd_bufferSize");
  const auto release = [&](double* memory) { driver.release(memory); };
  const std::unique_ptr<double, decltype(release)> work(
      static_cast<double*>(driver.allocate((length + 1) * sizeof(double), Stream::compute)), release);
  int* const info = reinterpret_cast<int*>(work.get() + length);
  require(loaded_->cusolverDnDsyevd(solver, job, half, task.order, task.matrix, task.order, task.values, work.get(),
                                    length, info),
          "cusolverDnDsyevd");
  int outcome = 0;
  check(cudaMemcpyAsync(&outcome, info, sizeof outcome, cudaMemcpyDeviceToHost, stream_), "finding eigenvectors");
  driver.synchronise();
  require(outcome, "cusolverDnDsyevd");
}

}  // namespace facewright::kernels
