// The Karhunen-Loève transform (principal components).
#pragma once

#include <vector>

#include "facewright/buffer.hpp"

namespace facewright {

/// score[k] = axes.row(k) · (row - mean). Scores are not whitened.
struct KltBasis {
  std::vector<double> mean;
  /// Unit rows, each signed so that its entry of greatest magnitude is positive. Zero beyond the data's rank.
  Matrix axes;
  std::vector<double> variances;  ///< Of each score, with divisor rows - 1
};

struct Klt {
  KltBasis basis;
  Buffer<double> scores;  ///< (rows, components)
};

/// The leading components of a table of shape (rows, columns).
Klt klt(const Executor& executor, View<const double> table, Index columns, int components);

}  // namespace facewright
