// The leading eigenvectors of positive semi-definite matrices that are known only by their products.
//
// Each product is a pass over a large matrix, so the method is block Lanczos, which needs the fewest; with thick
// restarts (Wu and Simon 2000). A block is wider than the number wanted, so it holds every copy of a tied eigenvalue.
// The problems of a batch go in step, and their vectors stay in the executor's memory.
#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "host/kriging/matrix_batch.hpp"

namespace facewright {

struct Eigenpairs {
  std::vector<double> values;  ///< Largest first
  Matrix vectors;              ///< A unit row each, whose largest entry is positive
  bool converged = false;
};

struct LanczosSettings {
  int count;
  /// Of a residual, against the last wanted eigenvalue. The eigenvalues are then good to its square.
  double tolerance = 1e-8;
  /// A longer residual will do if it leaves its eigenvalue this good, given the gap to those outside the block.
  double value_tolerance = 0;
  /// Eigenvalues and residuals under this count as zero, and the vectors of such eigenvalues are zero.
  double noise = 0;
  /// Blocks in the basis. More save passes on a flat spectrum, and cost more at each.
  Index blocks = 16;
  Index max_passes = 5000;
  /// Tests of convergence are left out while they could pass only if residuals fell by more than this at each pass.
  double greatest_gain = std::numeric_limits<double>::infinity();
  bool with_vectors = true;  ///< Pairs that have not converged always have them, as guesses for another attempt
};

/// How many vectors are multiplied at once, to find this many eigenpairs.
Index lanczos_block(int count);

/// Returns each problem's matrix times the columns of its block, which it may spoil.
using BlockProduct = std::function<MatrixBatch(MatrixBatch block)>;

/// Each of `guesses` has a row for each guess, if any, and a column for each row of its problem. A problem with fewer
/// rows than `order` is padded with zeros, and must have more than the basis and one more block have columns.
std::vector<Eigenpairs> leading_eigenpairs(const Executor& executor, Index order, std::span<const Matrix> guesses,
                                           const LanczosSettings& settings, const BlockProduct& product);

/// Entries that tie, as in symmetric data, leave the choice to the first, and not to rounding.
void make_largest_entry_positive(std::span<double> vector);

}  // namespace facewright
