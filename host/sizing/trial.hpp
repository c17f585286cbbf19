// Clustering on one feature set, and how well its prototypes fit.
#pragma once

#include "host/sizing/features.hpp"

namespace facewright {

struct Trial {
  FeatureModel model;
  FuzzyClustering clustering;
  std::vector<SealArea> mean_forms;  ///< Of each cluster, at fit_points
  Candidate candidate;
};

Trial try_features(Cohort& cohort, Features features);

}  // namespace facewright
