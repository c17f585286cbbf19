// The GPU's peers on cuBLAS and cuSOLVER, and its peaks, as bench/compare calls them. Each call waits for its work.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bench/native/calls.hpp"
#include "bench/native/cuda_kernels.hpp"
#include "facewright/kriging.hpp"

namespace facewright::bench {
namespace {

/// Success is zero in all three libraries.
template <class Code>
void check(Code code, const std::string& call) {
  if (code != Code{}) throw std::runtime_error(call + " returned " + std::to_string(code));
}

/// Device memory that is kept between calls, so that only the warm-up pays for it.
class Scratch {
 public:
  template <class T>
  T* reserve(std::size_t count) {
    if (const std::size_t bytes = count * sizeof(T); bytes > bytes_) {
      bytes_ = 0;
      check(cudaFree(std::exchange(memory_, nullptr)), "cudaFree");
      check(cudaMalloc(&memory_, bytes), "cudaMalloc");
      bytes_ = bytes;
    }
    return static_cast<T*>(memory_);
  }

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

/// What every call shares. It lasts as long as the process.
struct Context {
  Context() {
    check(cublasCreate(&blas), "cublasCreate");
    check(cusolverDnCreate(&solver), "cusolverDnCreate");
    check(cusolverDnCreateParams(&parameters), "cusolverDnCreateParams");
  }

  cublasHandle_t blas{};
  cusolverDnHandle_t solver{};
  cusolverDnParams_t parameters{};
  Scratch matrices, pointers, infos, workspace;
  std::vector<std::byte> host_workspace;
};

Context& context() {
  static Context shared;
  return shared;
}

void finish() {
  check(cudaGetLastError(), "a kernel launch");
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

void finish_and_check(const int* device_infos, Index count) {
  finish();
  std::vector<int> infos(count);
  check(cudaMemcpy(infos.data(), device_infos, count * sizeof(int), cudaMemcpyDeviceToHost), "cudaMemcpy");
  if (const auto failures = count - std::ranges::count(infos, 0); failures > 0) {
    throw std::runtime_error("cuSOLVER failed on " + std::to_string(failures) + " matrices");
  }
}

double* array(const Json& request, const char* key) { return pointer<double>(request.at(key), "address"); }

cublasFillMode_t triangle_of(const Json& request) {
  return request.at("triangle") == "L" ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

/// R = LLᵀ, X = L⁻¹ and R⁻¹ = XᵀX, since there is no batched potri.
void queue_energy(const DeviceSets& sets, cublasFillMode_t triangle, double* packed, int* infos) {
  const int n = sets.n;
  const Index square = Index{n} * n;
  const MatrixBatch factors{context().matrices.reserve<double>(2 * square * sets.count),
                            context().pointers.reserve<double*>(2UL * sets.count)};
  const MatrixBatch solved{factors.entries + square * sets.count, factors.pointers + sets.count};
  const cublasOperation_t to_lower = triangle == CUBLAS_FILL_MODE_LOWER ? CUBLAS_OP_N : CUBLAS_OP_T;
  const double one = 1, zero = 0;

  launch_build(sets, factors, solved);
  check(cusolverDnDpotrfBatched(context().solver, triangle, n, factors.pointers, n, infos, sets.count), "potrfBatched");
  check(cublasDtrsmBatched(context().blas, CUBLAS_SIDE_LEFT, triangle, to_lower, CUBLAS_DIAG_NON_UNIT, n, n, &one,
                           factors.pointers, n, solved.pointers, n, sets.count),
        "trsmBatched");
  check(cublasDgemmStridedBatched(context().blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, solved.entries, n, square,
                                  solved.entries, n, square, &zero, factors.entries, n, square, sets.count),
        "gemmStridedBatched");
  launch_pack(sets, factors.entries, packed);
}

Json energy(const Json& request) {
  const Index count = request.at("count"), chunk = request.at("chunk");
  const int n = request.at("capacity");
  int* infos = context().infos.reserve<int>(count);
  for (Index first = 0; first < count; first += chunk) {
    const DeviceSets sets{.points = array(request, "points") + first * n * 3,
                          .sills = array(request, "sills") + first,
                          .count = static_cast<int>(std::min(chunk, count - first)),
                          .n = n,
                          .range_x = request.at("ranges").at(0),
                          .range_y = request.at("ranges").at(1)};
    queue_energy(sets, triangle_of(request), array(request, "packed") + first * packed_size(n), infos + first);
  }
  finish_and_check(infos, count);
  return {};
}

/// Solves the matrices in place, in one batch.
Json syev_batched(const Json& request) {
  const Index count = request.at("count"), order = request.at("order");
  const cusolverEigMode_t job = request.at("vectors") ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  double* matrices = array(request, "matrices");
  double* values = array(request, "values");
  Context& shared = context();

  std::size_t device_bytes = 0, host_bytes = 0;
  check(cusolverDnXsyevBatched_bufferSize(shared.solver, shared.parameters, job, triangle_of(request), order,
                                          CUDA_R_64F, matrices, order, CUDA_R_64F, values, CUDA_R_64F, &device_bytes,
                                          &host_bytes, count),
        "XsyevBatched_bufferSize");
  shared.host_workspace.resize(host_bytes);
  int* infos = shared.infos.reserve<int>(count);
  check(cusolverDnXsyevBatched(shared.solver, shared.parameters, job, triangle_of(request), order, CUDA_R_64F, matrices,
                               order, CUDA_R_64F, values, CUDA_R_64F, shared.workspace.reserve<std::byte>(device_bytes),
                               device_bytes, shared.host_workspace.data(), host_bytes, infos, count),
        "XsyevBatched");
  finish_and_check(infos, count);
  return {};
}

/// Returns the bytes read and written.
Json copy(const Json& request) {
  const std::size_t bytes = request.at("source").at("size").get<std::size_t>() * sizeof(double);
  check(cudaMemcpy(array(request, "target"), array(request, "source"), bytes, cudaMemcpyDeviceToDevice), "cudaMemcpy");
  finish();
  return 2 * bytes;
}

Json arithmetic_peak(const Json& request) {
  const double operations = launch_arithmetic(array(request, "sink"));
  finish();
  return operations;
}

}  // namespace

extern "C" const char* facewright_bench_call(const char* name, const char* request) {
  static const Calls calls = {
      {"energy", energy}, {"syev_batched", syev_batched}, {"copy", copy}, {"arithmetic_peak", arithmetic_peak}};
  return answer(calls, name, request);
}

}  // namespace facewright::bench
