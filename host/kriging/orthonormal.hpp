// Makes blocks of vectors orthonormal with products alone: block Gram-Schmidt and Cholesky QR, repeated as needed.
#pragma once

#include <span>
#include <vector>

#include "host/kriging/matrix_batch.hpp"
#include "kernels/math/random.hpp"

namespace facewright {

class Orthonormaliser {
 public:
  /// Each problem's vectors have its number of entries, and then zeros.
  Orthonormaliser(const Executor& executor, std::vector<Index> lengths);

  /// The products of each problem's columns with each other. Throws InputError unless they are finite.
  Array<double> gram(const ConstMatrices& vectors) const;

  /// Orthonormal columns, at right angles to `basis`, that span what `vectors` add to it; random ones make up the
  /// number. `vectors` have had the basis projected out once, and `products` is their gram().
  MatrixBatch operator()(const ConstMatrices& basis, const ConstMatrices& vectors, Array<double> products);
  /// With no basis.
  MatrixBatch operator()(const ConstMatrices& vectors) {
    return (*this)(vectors.column_range(0, 0), vectors, gram(vectors));
  }

 private:
  /// `lost` has a flag for each column of each problem.
  MatrixBatch redraw(const MatrixBatch& vectors, const std::vector<bool>& lost);

  const Executor& executor_;
  std::vector<Index> lengths_;
  kernels::Random random_{0, 1};
};

}  // namespace facewright
