// The one narrow seam between Facewright and CUDA's runtime, cuBLAS, cuSOLVER and Thrust. Tests put an emulated GPU
// behind it, so that everything on this side runs without hardware.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "kernels/core/tasks.hpp"

namespace facewright::kernels {

struct DeviceLimits {
  std::string name;
  std::size_t free_memory;
  std::size_t shared_memory;  ///< The most that one block may have
  int multiprocessors;
};

struct Launch {
  const void* kernel;
  void* argument;  ///< Every kernel takes one struct
  std::size_t argument_bytes;
  unsigned blocks, threads;
  std::size_t shared_bytes;
};

/// Batched c (m, n) = alpha · op(a) (m, k) · op(b) + beta · c, column-major as in BLAS. With beta 0, c is not read.
struct Gemm {
  template <class T>
  struct Operand {
    T* first;
    int leading;  ///< From one stored column to the next
    Index batch_stride;
    bool transposed;
  };

  int m, n, k, batches;
  double alpha, beta;
  Operand<const double> a, b;
  Operand<double> c;
};

/// Kernels, library calls and downloads run in order on the compute stream. Uploads have their own, to overlap them.
enum class Stream { compute, upload };

class Driver {
 public:
  static constexpr int staging_slots = 4;

  Driver() = default;
  virtual ~Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  virtual const DeviceLimits& limits() const = 0;

  virtual void* allocate(std::size_t bytes, Stream stream) = 0;
  /// Takes effect once the compute stream has got this far.
  virtual void release(void* memory) noexcept = 0;

  /// A slot of pinned host memory, once the last copy to or from it has ended. All have the same size.
  virtual std::span<std::byte> await_staging(int slot) = 0;
  virtual void copy_up(int slot, void* destination, std::size_t bytes) = 0;
  virtual void copy_down(int slot, const void* source, std::size_t bytes) = 0;
  /// Makes the compute stream wait for the uploads so far.
  virtual void join_uploads() = 0;
  virtual void synchronise() = 0;

  virtual void launch(const Launch& launch) = 0;
  virtual void run(const Gemm& product) = 0;
  virtual void run(const SymmetricEigenTask& task) = 0;
  virtual void run(const EigenvaluesTask& task) = 0;
  virtual void run(const SortTask& task) = 0;
  virtual void run(const SumOfSquaresTask& task) = 0;
  virtual void run(const LargestRowTask& task) = 0;
};

}  // namespace facewright::kernels
