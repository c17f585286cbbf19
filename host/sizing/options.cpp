#include <algorithm>

#include "facewright/sizing.hpp"
#include "kernels/core/require.hpp"

namespace facewright {

SizingOptions SizingOptions::thesis() {
  return {.preparation = {.orientation = Orientation::pca, .sparsing = Sparsing::deviation},
          .features = {FeatureSet::energy_klt},
          .prototype = Prototype::face,
          .issue = Issue::highest_membership};
}

void validate(const SizingOptions& options) {
  constexpr double greatest_tolerance = 1000;
  validate(options.preparation);
  if (options.ranges) validate(*options.ranges);
  if (options.density) validate(*options.density);
  require_between("the number of sizes", options.clustering.clusters, 1, max_clusters);
  validate(options.clustering);
  require_between("the number of components", options.components, 1, max_cluster_dimensions);
  require_above("the tolerance", options.tolerance, 0, greatest_tolerance);
  if (options.features.empty()) throw OptionError("at least one feature set is needed");
  for (const FeatureSet set : options.features) {
    if (std::ranges::count(options.features, set) > 1)
      throw OptionError(fmt::format("the feature set {} is named twice", name(set)));
  }
}

std::string_view name(FeatureSet set) {
  switch (set) {
    case FeatureSet::eigen_percentiles: return "eigen-percentiles";
    case FeatureSet::eigen_top: return "eigen-top";
    case FeatureSet::eigen_inverse: return "eigen-inverse";
    case FeatureSet::eigen_inverse_percentiles: return "eigen-inverse-percentiles";
    case FeatureSet::eigen_klt: return "eigen-klt";
    case FeatureSet::energy_klt: return "energy-klt";
    case FeatureSet::length_width: return "length-width";
    case FeatureSet::form: return "form";
  }
  return "";
}

std::string_view name(Prototype prototype) { return prototype == Prototype::mean ? "mean" : "face"; }
std::string_view name(Issue issue) { return issue == Issue::least_mismatch ? "least-mismatch" : "highest-membership"; }

}  // namespace facewright
