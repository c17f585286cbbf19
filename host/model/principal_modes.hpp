// The principal components of faces in correspondence.
#pragma once

#include "host/kriging/matrix_batch.hpp"
#include "host/model/deviations.hpp"

namespace facewright::model {

/// Up to here the PCA goes through the Gram matrix. Beyond, its cost would grow with the square of the faces.
inline constexpr Index most_gram_faces = 2000;

struct PrincipalModes {
  std::vector<double> variances;
  Matrix modes;  ///< A unit row each
};

/// The fewest that hold options.variance_percent, or options.most_modes.
PrincipalModes principal_modes(const Executor& executor, Deviations& deviations, const ModelOptions& options,
                               Index gram_limit = most_gram_faces);

/// (vertices · 3, modes), as products take them.
MatrixBatch mode_columns(const Executor& executor, const Matrix& modes);

}  // namespace facewright::model
