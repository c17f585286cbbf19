// The KLT of a table that is read in chunks.
#pragma once

#include "facewright/klt.hpp"
#include "kernels/core/table.hpp"

namespace facewright {

/// Rows of weight 0 have no say in the basis, but get their scores.
Klt klt(const Executor& executor, const kernels::RowSource& source, const kernels::Weights& weights, int components);

/// (rows, components)
Buffer<double> klt_scores(const Executor& executor, const kernels::RowSource& source, const KltBasis& basis);

}  // namespace facewright
