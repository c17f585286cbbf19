// The numbers on which faces are clustered.
#pragma once

#include <map>

#include "host/sizing/cohort.hpp"

namespace facewright {

struct Features {
  FeatureModel model;  ///< But for its centres and fuzziness
  int dimensions = 0;
  Buffer<double> table;  ///< A row for each of the cohort's
};

class FeatureMaker {
 public:
  /// Finds every spectrum that the options call for, and sets aside the faces that have none.
  FeatureMaker(Cohort& cohort, Ranges ranges);

  /// Takes a set that was found at scan density, with a row for each of the cohort's.
  void supply(FeatureSet set, const Matrix& table) { picked_[set] = upload(cohort_.executor, table.values); }
  /// Call once for each set.
  Features make(FeatureSet set);
  /// Packed, with a row for each of the cohort's.
  Matrix energy_matrices();
  Matrix release_eigenvalues() { return eigenvalues_.release(); }

 private:
  void find_sparsed_spectra();
  void find_unsparsed_spectra();
  void pick_from_spectra(kernels::Chunk chunk, const kernels::SpectraTask& spectra, bool sparsed);
  void build_energy(kernels::Chunk chunk, double off_diagonal_scale, double* packed);
  Features scores_of(FeatureSet set, const kernels::RowSource& rows);
  Features eigenvalue_scores();
  Features form_scores();

  Cohort& cohort_;
  Ranges ranges_;
  kernels::Table eigenvalues_;
  std::map<FeatureSet, Buffer<double>> picked_;  ///< The sets that are read straight off a spectrum
};

}  // namespace facewright
