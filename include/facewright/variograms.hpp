// Experimental variograms of scattered points, and the models that are fitted to them. A point's z is its value.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "facewright/population.hpp"
#include "facewright/variogram_model.hpp"

namespace facewright {

inline constexpr Index max_kriging_points = 20'000'000;

struct DirectionWindow {
  double direction = 0;  ///< Degrees from x towards y
  double width = 180;    ///< Its whole width in degrees
};

struct VariogramOptions {
  /// Unset: a third of the diagonal of the points' box; less where that would take over a billion pairs.
  std::optional<double> cutoff;
  int lags = 15;  ///< Bins of equal width up to the cutoff. Each holds its upper edge
  std::vector<DirectionWindow> windows;
};

struct Lag {
  Index pairs;
  double distance;      ///< Their mean
  double semivariance;  ///< Half their mean squared difference
};

struct ExperimentalVariogram {
  DirectionWindow window;
  double cutoff = 0;
  std::vector<Lag> lags;  ///< Those that hold a pair
};

/// The variogram of all directions, and then of each window, from one pass that keeps no table of pairs.
std::vector<ExperimentalVariogram> experimental_variograms(const Executor& executor, std::span<const Point> points,
                                                           const VariogramOptions& options = {});

/// A model of which some parts may be left to a fit.
struct ModelChoice {
  VariogramShape shape = VariogramShape::spherical;
  std::optional<double> nugget;  ///< Unset: 0 if there is nothing else to fit
  std::optional<double> sill;
  std::optional<Ranges> ranges;  ///< Unset: 1 for a shape that never levels off
  std::optional<double> angle;
  bool anisotropic = false;  ///< Fit two ranges, and the angle unless it is given. An angle implies this
};

/// The choice, with the defaults of VariogramModel for what is unset.
VariogramModel as_given(const ModelChoice& choice);
bool needs_fit(const ModelChoice& choice);

/// Least squares, weighted by pairs / distance², with no starting values. Each variogram counts as lying along the
/// middle of its window. Throws InputError if there are too few lags, and OptionError for the thin-plate shape.
VariogramModel fit_variogram(std::span<const ExperimentalVariogram> variograms, const ModelChoice& choice);

/// A polynomial in x and y that is fitted by least squares.
enum class TrendOrder { none, linear, quadratic };

struct SpatialStructure {
  ExperimentalVariogram all_directions;
  std::vector<ExperimentalVariogram> windows, rose;
  /// The range in each petal of the rose, under the model's sill and nugget; 0 where there is none.
  std::vector<double> rose_ranges;
  VariogramModel model;
};

/// Removes the trend, takes the variograms, and fits what the choice leaves open. A thin plate has no variogram to fit,
/// and gets its sill and nugget by restricted maximum likelihood.
SpatialStructure find_structure(const Executor& executor, std::span<const Point> points, const ModelChoice& choice = {},
                                const VariogramOptions& options = {}, TrendOrder trend = TrendOrder::none);

std::string_view name(TrendOrder trend);

}  // namespace facewright
