// cuBLAS and cuSOLVER, loaded on first use. Linking them would cost every start 110 ms, and tie the program to them.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "kernels/cuda/driver.hpp"

namespace facewright::kernels {

class Libraries {
 public:
  /// Throws DeviceError if either library is missing.
  explicit Libraries(cudaStream_t stream);
  ~Libraries();
  Libraries(const Libraries&) = delete;
  Libraries& operator=(const Libraries&) = delete;

  void run(const Gemm& product);
  /// The driver lends the workspace.
  void run(const SymmetricEigenTask& task, Driver& driver);
  void run(const EigenvaluesTask& task, Driver& driver);

 private:
  /// Each returns whether every matrix converged.
  bool diagonalise_one(const Matrices& matrix, double* values, bool with_vectors, Driver& driver);
  bool diagonalise_many(const SymmetricEigenTask& task, Driver& driver);
  bool all_zero(const int* infos, Index count, Driver& driver);

  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
  cudaStream_t stream_;
};

}  // namespace facewright::kernels
