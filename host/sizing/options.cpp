#include <algorithm>
#include <utility>

#include "facewright/sizing.hpp"
#include "kernels/core/require.hpp"

namespace facewright {
namespace {

void validate_aims(const SizingOptions& options) {
  constexpr double greatest_limit = 1000;
  if (options.tolerance) require_above("the tolerance", *options.tolerance, 0, greatest_limit);
  if (options.max_gap) require_above("the largest gap", *options.max_gap, 0, greatest_limit);
  if (options.sweep) {
    require_between("the fewest sizes", options.sweep->fewest, 1, max_clusters);
    require_between("the most sizes", options.sweep->most, options.sweep->fewest, max_clusters);
  }
  if (options.accommodate) {
    // 0.95 would be met by one size, and is surely meant as 95.
    require_above("the percentage to accommodate", *options.accommodate, 1, 100);
    if (!options.tolerance)
      throw OptionError("--accommodate needs --tolerance, since the default is only a convention");
  }
  if (options.objective == Objective::coverage &&
      (options.prototype != Prototype::mean || options.issue != Issue::least_mismatch)) {
    throw OptionError("the coverage objective moves mean forms, so it cannot go with --prototype face or --thesis");
  }
}

}  // namespace

SizingOptions SizingOptions::thesis() {
  return {.preparation = {.orientation = Orientation::pca, .sparsing = Sparsing::deviation},
          .features = {FeatureSet::energy_klt},
          .prototype = Prototype::face,
          .issue = Issue::highest_membership};
}

void validate(const SizingOptions& options) {
  constexpr Index most_folds = 100, most_sampled = 100'000;
  validate(options.preparation);
  if (options.ranges) validate(*options.ranges);
  if (options.density) validate(*options.density);
  require_between("the number of sizes", options.clustering.clusters, 1, max_clusters);
  validate(options.clustering);
  require_between("the number of components", options.components, 1, max_cluster_dimensions);
  validate_aims(options);
  if (options.folds != 0) require_between("the number of folds", options.folds, 2, most_folds);
  require_between("the number of faces to sample", options.sample_faces, 0, most_sampled);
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

std::string describe(const FitLimits& limits) {
  constexpr std::array labels = {" (a convention, not a standard)", "", " (estimated from fit tests)"};
  return fmt::format("{:.4g} mm{}{}", limits.tolerance, labels.at(std::to_underlying(limits.basis)),
                     limits.max_gap ? fmt::format(" and a largest gap of {:.4g} mm", *limits.max_gap) : "");
}

std::string_view name(ToleranceBasis basis) {
  return std::array{"convention", "user", "fit-tests"}.at(std::to_underlying(basis));
}
std::string_view name(Region region) {
  return std::array{"bridge", "nose", "cheek", "chin"}.at(std::to_underlying(region));
}
std::string_view name(Objective objective) { return objective == Objective::mean ? "mean" : "coverage"; }
std::string_view name(Prototype prototype) { return prototype == Prototype::mean ? "mean" : "face"; }
std::string_view name(Issue issue) { return issue == Issue::least_mismatch ? "least-mismatch" : "highest-membership"; }

}  // namespace facewright
