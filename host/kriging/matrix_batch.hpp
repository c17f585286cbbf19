// Matrices in an executor's memory, one for each problem of a batch.
#pragma once

#include "facewright/buffer.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {

using kernels::ConstMatrices;
using kernels::Matrices;
using kernels::Update;

class MatrixBatch {
 public:
  MatrixBatch() = default;
  /// The entries start unset.
  MatrixBatch(const Executor& executor, Index count, Index rows, Index columns)
      : entries_(executor, count * rows * columns), view_(kernels::dense(entries_.data(), rows, columns, count)) {}
  /// From matrices that lie end to end on the host.
  MatrixBatch(const Executor& executor, std::span<const double> host, Index rows, Index columns)
      : entries_(upload(executor, host)),
        view_(kernels::dense(entries_.data(), rows, columns, entries_.size() / (rows * columns))) {}

  const Matrices& view() const { return view_; }
  Array<double> to_host(const Executor& executor) const { return download(executor, entries_); }

 private:
  Buffer<double> entries_;
  Matrices view_{};
};

/// For steps that are independent. A GPU takes its tasks from one thread.
template <class Step>
void side_by_side(const Executor& executor, Index count, const Step& step) {
  if (executor.device() == Device::cpu) return executor.workers().for_each(count, step);
  for (Index index = 0; index < count; ++index) step(index);
}

inline void multiply(const Executor& executor, const Matrices& c, const ConstMatrices& a, const ConstMatrices& b,
                     Update update = Update::assign) {
  kernels::run(executor, kernels::ProductTask{c, a, b, update});
}

inline MatrixBatch product_of(const Executor& executor, const ConstMatrices& a, const ConstMatrices& b) {
  MatrixBatch product(executor, a.count, a.rows, b.columns);
  multiply(executor, product.view(), a, b);
  return product;
}

/// Takes from each column of `vectors` its part along the orthonormal columns of `basis`, and returns those parts.
inline MatrixBatch project_out(const Executor& executor, const ConstMatrices& basis, const Matrices& vectors) {
  MatrixBatch overlaps = product_of(executor, basis.transpose(), vectors);
  multiply(executor, vectors, basis, overlaps.view(), Update::subtract);
  return overlaps;
}

}  // namespace facewright
