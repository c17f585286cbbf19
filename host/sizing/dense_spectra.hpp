// Each face's spectrum at scan density.
#pragma once

#include <span>

#include "host/sizing/cohort.hpp"

namespace facewright {

/// Each table has a row for each of the cohort's.
struct DenseSpectra {
  Matrix eigenvalues;  ///< As Sizing::dense_eigenvalues
  Matrix surfaces;     ///< As Sizing::dense_surfaces
  Matrix reciprocals;  ///< The largest, of the eigenvalues' magnitudes: the features of FeatureSet::eigen_inverse
};

/// There is a surface for each face of the population. Faces that have no spectrum are set aside.
DenseSpectra find_dense_spectra(Cohort& cohort, std::span<const SurfaceGrid> surfaces, const Ranges& ranges);

}  // namespace facewright
