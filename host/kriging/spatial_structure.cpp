// From points to a model, with nothing asked of the user.
#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"
#include "host/kriging/compass_search.hpp"
#include "host/kriging/distinct_sites.hpp"
#include "host/kriging/rose.hpp"
#include "host/kriging/site_tree.hpp"
#include "host/kriging/trend_surface.hpp"
#include "host/kriging/whole_spectrum.hpp"

namespace facewright {
namespace {

SpatialStructure measure_structure(const Executor& executor, std::span<const Point> residuals,
                                   VariogramOptions options) {
  const Index asked = std::ssize(options.windows);
  for (int k = 0; k < rose_petals; ++k) options.windows.push_back({180.0 * k / rose_petals, 180.0 / rose_petals});
  const std::vector<ExperimentalVariogram> found = experimental_variograms(executor, residuals, options);
  return {found[0], {found.begin() + 1, found.begin() + 1 + asked}, {found.begin() + 1 + asked, found.end()}};
}

VariogramModel fit_structure(const SpatialStructure& structure, const ModelChoice& choice) {
  const bool by_direction =
      choice.anisotropic || choice.angle || (choice.ranges && choice.ranges->x != choice.ranges->y);
  return fit_variogram(by_direction ? std::span(structure.rose) : std::span(&structure.all_directions, 1), choice);
}

/// A mode's constant is normal, with a variance of sill · eigenvalue + nugget.
struct ModeSample {
  double eigenvalue, squared_constant;
};

/// From a few compact patches, which is enough for two numbers.
std::vector<ModeSample> sample_plate_modes(const Executor& executor, std::span<const Point> points,
                                           const VariogramModel& unit) {
  constexpr Index patch_points = 256, most_patches = 4;
  const std::vector<int> order = PlacedSiteTree(executor, points).order();
  const Index runs = std::max<Index>(std::ssize(points) / patch_points, 1), patches = std::min(runs, most_patches);
  std::vector<ModeSample> samples;
  for (Index k = 0; k < patches; ++k) {
    std::vector<Point> patch(runs == 1 ? points.size() : patch_points);
    for (Index i = 0; i < std::ssize(patch); ++i) patch[i] = points[order[k * runs / patches * patch_points + i]];
    const StandardModel model(unit, patch);
    const ModeSeries modes = correlation_modes(executor, patch, model);
    for (Index mode = 0; mode < modes.vectors.rows; ++mode) {
      double constant = 0;
      for (Index i = 0; i < modes.vectors.columns; ++i) constant += modes.vectors(mode, i) * patch[i].z;
      samples.push_back({std::max(modes.values[mode], 1e-15) * model.sill, constant * constant});
    }
  }
  return samples;
}

VariogramModel fit_thin_plate(const Executor& executor, std::span<const Point> points, const ModelChoice& choice) {
  constexpr double widest_search = 40;
  VariogramModel model = as_given(choice);
  const std::vector<ModeSample> samples = sample_plate_modes(executor, points, model);
  const auto count = static_cast<double>(samples.size());
  double sill = 0, noise = 0;
  for (const auto& [eigenvalue, square] : samples) {
    sill += square / eigenvalue / count;
    noise += square / count;
  }
  const auto parts = [&](const SearchPoint& trial) {
    return std::pair(sill * std::exp(trial[0]), choice.nugget.value_or(noise * std::exp(trial[1])));
  };
  const auto deviance = [&](const SearchPoint& trial) {
    if (std::min(trial[0], trial[1]) < -widest_search) return HUGE_VAL;
    const auto [trial_sill, nugget] = parts(trial);
    double total = 0;
    for (const auto& [eigenvalue, square] : samples) {
      const double variance = trial_sill * eigenvalue + nugget;
      total += std::log(variance) + square / variance;
    }
    return total;
  };
  std::pair<double, SearchPoint> start{HUGE_VAL, {}};
  for (int a = 0; a < 10; ++a) {
    for (int b = 0; b < 10; ++b) start = std::min(start, {deviance({-3.0 * a, -2.0 * b, 0}), {-3.0 * a, -2.0 * b, 0}});
  }
  std::tie(model.sill, model.nugget) = parts(compass_search(start.second, 2, deviance));
  return model;
}

/// Half the mean squared difference of values that share a site, or 0 if none do.
double semivariance_at_sites(std::span<const Point> points) {
  const DistinctSites distinct(points);
  std::vector<double> firsts;
  double squares = 0, pairs = 0;
  for (Index i = 0; i < std::ssize(points); ++i) {
    if (distinct.site_of(i) == std::ssize(firsts)) {
      firsts.push_back(points[i].z);
    } else {
      squares += std::pow(points[i].z - firsts[distinct.site_of(i)], 2);
      ++pairs;
    }
  }
  return pairs > 0 ? squares / (2 * pairs) : 0;
}

/// A few points leave the usual cutoff too few lags. Many can hide a short range within the first of them.
void fit_with_apt_cutoff(const Executor& executor, std::span<const Point> residuals, const ModelChoice& choice,
                         VariogramOptions options, SpatialStructure& structure) {
  constexpr Index enough_lags = 5, plenty_of_pairs = 500;
  constexpr int most_zooms = 4;
  const bool is_free = !options.cutoff;
  const auto zoom = [&](double factor) {
    options.cutoff = structure.all_directions.cutoff * factor;
    structure = measure_structure(executor, residuals, options);
  };
  if (is_free && std::ssize(structure.all_directions.lags) < std::min<Index>(enough_lags, options.lags)) zoom(3);
  structure.model = fit_structure(structure, choice);
  for (int round = 0; is_free && levels_off(choice.shape) && round < most_zooms; ++round) {
    const ExperimentalVariogram& all = structure.all_directions;
    const VariogramModel& model = structure.model;
    const bool is_hidden =
        std::min(model.ranges.x, model.ranges.y) < 3 * all.cutoff / options.lags || model.sill < 0.1 * model.nugget;
    if (!is_hidden || all.lags[0].pairs < plenty_of_pairs || options.lags < enough_lags) break;
    zoom(1.0 / 3);
    structure.model = fit_structure(structure, choice);
  }
}

}  // namespace

SpatialStructure find_structure(const Executor& executor, std::span<const Point> points, const ModelChoice& choice,
                                const VariogramOptions& options, TrendOrder trend) {
  constexpr std::size_t least_petal_lags = 3;
  require_usable(points);
  validate(as_given(choice));
  const std::vector<Point> residuals = TrendSurface(points, trend).residuals(points);
  SpatialStructure structure = measure_structure(executor, residuals, options);
  structure.model = as_given(choice);
  if (needs_fit(choice)) {
    if (points.size() < 2) throw InputError("there are too few points to fit a variogram; give its sill and range");
    if (variance_of_residuals(residuals, points) == 0) throw InputError(std::string(describe(Status::flat)));
    if (choice.shape == VariogramShape::thin_plate && (choice.ranges || !(choice.anisotropic || choice.angle))) {
      structure.model = fit_thin_plate(executor, residuals, choice);
    } else {
      fit_with_apt_cutoff(executor, residuals, choice, options, structure);
    }
    // Values that differ at one site prove a nugget, even where the lags do not show it.
    if (!choice.nugget && structure.model.nugget == 0) structure.model.nugget = semivariance_at_sites(residuals);
  }
  const VariogramModel& model = structure.model;
  for (const ExperimentalVariogram& petal : structure.rose) {
    const bool has_range =
        levels_off(model.shape) && petal.lags.size() >= least_petal_lags && petal.lags.back().semivariance > 0;
    structure.rose_ranges.push_back(
        has_range ? fit_variogram({&petal, 1}, {model.shape, model.nugget, model.sill}).ranges.x : 0);
  }
  return structure;
}

}  // namespace facewright
