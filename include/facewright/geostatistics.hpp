// Kriging and bending modes of scattered points, under any model. A point's z is its value, and a place's is not read.
// Points and results are on the host.
#pragma once

#include <memory>

#include "facewright/density.hpp"
#include "facewright/variograms.hpp"

namespace facewright {

/// Ordinary kriging, or universal.
enum class Drift { constant, linear };

inline constexpr int every_point = 0;
inline constexpr int max_neighbours = 128;
/// Unless told otherwise, a larger set is kriged from the usual number of neighbours.
inline constexpr Index most_points_in_usual_system = 5000;
inline constexpr int usual_neighbours = 32;

struct KrigingOptions {
  std::optional<Drift> drift;           ///< Unset: constant, but linear for a thin plate, which needs it
  TrendOrder trend = TrendOrder::none;  ///< Taken from the values, and added to the estimates
  std::optional<int> neighbours;        ///< The nearest in units of the ranges, or every_point
};

/// With nothing unset. Throws OptionError if they do not suit each other.
KrigingOptions settled(KrigingOptions options, VariogramShape shape, Index points);

struct Predictions {
  std::vector<double> estimates, variances;
};

/// Keeps its factorisation, or its tree of neighbours. Points that are equal count once; unequal values at one site
/// need a nugget. Throws InputError for points that cannot be kriged, and OptionError for an ill-conditioned model.
class Kriging {
 public:
  Kriging(const Executor& executor, std::span<const Point> points, const VariogramModel& model,
          const KrigingOptions& options = {});

  /// At a point's own site, the estimate is its value and the variance 0.
  Predictions predict(std::span<const Point> places) const;
  /// Each point from the others, under the same model and trend. A point that they cannot give gets NaN.
  Predictions leave_one_out() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// For any model but sizing's, which is spherical with no nugget, the whole matrix is decomposed.
inline constexpr Index max_dense_mode_points = 3000;
/// The whole spectrum of no more points than this comes with its vectors.
inline constexpr Index most_points_with_every_vector = 500;

/// The modes of the energy matrix under a linear drift. A thin plate's eigenvalues are positive, and all others
/// negative. `Residuals::sill` is the variance of what the trend leaves, and has no part in the modes.
SurfaceModes surface_modes(const Executor& executor, std::vector<Point> points, const VariogramModel& model,
                           TrendOrder trend, const ModeCount& count = {});

/// The top-left n x n block of the inverse of [[K, P], [Pᵀ, 0]], where K holds γ and P = [1 x y].
Matrix energy_matrix(const Executor& executor, std::span<const Point> points, const VariogramModel& model);

/// A kriged surface at some places, taken apart.
struct SurfaceParts {
  std::vector<double> trend, plane;
  Matrix modes;                     ///< A row for each that was given: λ (γ₀·v)(v·e)
  std::vector<double> other_modes;  ///< The sum of all the rest
};

/// `modes` are any of the points' own, with their vectors.
SurfaceParts surface_parts(const Executor& executor, std::span<const Point> points, const VariogramModel& model,
                           TrendOrder trend, const ModeSeries& modes, std::span<const Point> places);

struct Egg {
  std::string name;
  std::vector<Point> points;
  double sill = 0;
  std::vector<double> eigenvalues;
};

/// The egg of Piccus et al. (1993, §3.4.3), and then its twelve changes of size, height and position.
std::vector<Egg> egg_study(const Executor& executor);

std::string_view name(Drift drift);

}  // namespace facewright
