// The leading eigenvectors of a positive semi-definite matrix that is known only by its products.
#pragma once

#include <functional>
#include <vector>

#include "facewright/executor.hpp"

namespace facewright {

struct Eigenpairs {
  std::vector<double> values;  ///< Largest first
  Matrix vectors;              ///< A unit row each
};

/// How many rows a start should have, to find this many eigenpairs.
Index lanczos_block(int count);

/// The rows of `start` are guesses, or zero where there is none.
/// multiply(block) returns the matrix times each row of the block. Each call is a pass over the data, so the method is
/// block Lanczos, which needs the fewest. Eigenvalues and residuals under `noise` count as zero.
Eigenpairs leading_eigenpairs(const Executor& executor, Matrix start, int count, double noise,
                              const std::function<Matrix(const Matrix&)>& multiply);

}  // namespace facewright
