// The numbers on which faces are clustered.
#pragma once

#include <map>

#include "host/sizing/dense_spectra.hpp"

namespace facewright {

struct Features {
  FeatureModel model;  ///< But for its centres and fuzziness
  int dimensions = 0;
  Buffer<double> table;  ///< A row for each of the cohort's
};

int feature_count(FeatureSet set, const SizingOptions& options);
/// The numbers for each face that go into a set's KLT; 0 if it has none.
Index transformed_columns(FeatureSet set, int sparsed_points);

class FeatureMaker {
 public:
  /// Finds every spectrum that the options call for, and sets aside the faces that have none.
  FeatureMaker(Cohort& cohort, Ranges ranges, std::span<const SurfaceGrid> surfaces);

  /// Call one of these, once, for each set. The first fits any KLT to the cohort, and the second takes the model's.
  Features make(FeatureSet set);
  Buffer<double> apply(const FeatureModel& model);
  /// Call it last.
  void store_spectra(Sizing& sizing);

 private:
  void find_sparsed_spectra();
  void find_unsparsed_spectra();
  void pick_from_spectra(kernels::Chunk chunk, const kernels::SpectraTask& spectra, bool sparsed);
  void build_energy(kernels::Chunk chunk, double off_diagonal_scale, double* packed);
  Matrix energy_matrices();
  kernels::RowSource rows_to_transform(const FeatureModel& model);
  Buffer<double> release_plain(FeatureSet set);

  Cohort& cohort_;
  Ranges ranges_;
  kernels::Table eigenvalues_;
  DenseSpectra dense_;
  std::map<FeatureSet, Buffer<double>> picked_;  ///< The sets that are read straight off a spectrum
};

}  // namespace facewright
