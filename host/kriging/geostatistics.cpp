// What kriging from every point and from neighbours share: repeats, the trend, units, and places that are sites.
#include "facewright/geostatistics.hpp"

#include <algorithm>

#include "host/kriging/distinct_sites.hpp"
#include "host/kriging/global_system.hpp"
#include "host/kriging/moving_neighbourhood.hpp"
#include "host/kriging/trend_surface.hpp"
#include "kernels/core/require.hpp"

namespace facewright {

KrigingOptions settled(KrigingOptions options, VariogramShape shape, Index points) {
  const bool is_plate = shape == VariogramShape::thin_plate;
  const Drift drift = options.drift.value_or(is_plate ? Drift::linear : Drift::constant);
  if (is_plate && drift != Drift::linear) throw OptionError("a thin plate needs a linear drift");
  int neighbours = options.neighbours.value_or(points > most_points_in_usual_system ? usual_neighbours : every_point);
  if (neighbours != every_point)
    require_between("the number of neighbours", neighbours, drift == Drift::linear ? 4 : 1, max_neighbours);
  if (neighbours >= points) neighbours = every_point;
  if (neighbours == every_point && points > max_mode_points) {
    throw OptionError(fmt::format("one system takes at most {} points, not {}; give a number of neighbours",
                                  max_mode_points, points));
  }
  return {drift, options.trend, neighbours};
}

std::string_view name(Drift drift) { return drift == Drift::linear ? "linear" : "constant"; }

struct Kriging::State {
  /// The values at one site.
  struct Site {
    double total = 0;
    int count = 0, first_point = 0;
  };

  State(Executor given_executor, std::span<const Point> given, const VariogramModel& variogram,
        const KrigingOptions& wanted)
      : executor(std::move(given_executor)),
        distinct(given),
        sites(distinct.count()),
        points(merged(given, variogram.nugget)),
        trend(points, wanted.trend),
        model(variogram, points),
        residuals(model.in_frame(trend.residuals(points))) {
    const KrigingOptions options = settled(wanted, model.shape, std::ssize(points));
    const Drift drift = options.drift.value_or(Drift::constant);
    // A linear drift needs points that could settle a plane.
    if (drift == Drift::linear) (void)TrendSurface(residuals, TrendOrder::linear);
    if (const int neighbours = options.neighbours.value_or(every_point); neighbours == every_point) {
      global = std::make_unique<GlobalSystem>(executor, residuals, model, drift);
    } else {
      local = std::make_unique<MovingNeighbourhood>(executor, residuals, model, drift, neighbours,
                                                    drift == Drift::linear && !wanted.neighbours);
    }
  }

  std::vector<Point> merged(std::span<const Point> given, double nugget) {
    if (distinct.count() < std::ssize(given)) kept_as = Welder(std::ssize(given)).add(given);
    std::vector<Point> kept;
    kept.reserve(given.size());
    for (int i = 0; i < std::ssize(given); ++i) {
      if (!kept_as.empty() && kept_as[i] < std::ssize(kept)) continue;
      Site& site = sites[distinct.site_of(i)];
      if (site.count > 0 && nugget == 0) {
        throw InputError(fmt::format("points {} and {} both lie at ({}, {}) but differ in value, which needs a nugget",
                                     site.first_point + 1, i + 1, given[i].x, given[i].y));
      }
      site = {site.total + given[i].z, site.count + 1, i};
      kept.push_back(given[i]);
    }
    return kept;
  }

  Predictions in_given_units(Predictions found, std::span<const Point> places) const {
    for (std::size_t i = 0; i < places.size(); ++i) {
      found.estimates[i] += trend.at(places[i]);
      found.variances[i] = std::max(found.variances[i], 0.0) * model.sill;
    }
    return found;
  }

  Executor executor;
  DistinctSites distinct;
  std::vector<Site> sites;
  Array<std::int32_t> kept_as;  ///< Each given point's place in `points`. Empty if no two share a site
  std::vector<Point> points;
  TrendSurface trend;
  StandardModel model;
  std::vector<Point> residuals;
  std::unique_ptr<GlobalSystem> global;
  std::unique_ptr<MovingNeighbourhood> local;
};

Kriging::Kriging(const Executor& executor, std::span<const Point> points, const VariogramModel& model,
                 const KrigingOptions& options) {
  require_usable(points);
  state_ = std::make_shared<State>(executor, points, model, options);
}

Predictions Kriging::predict(std::span<const Point> places) const {
  if (places.empty()) return {};
  std::vector<Point> standard(places.begin(), places.end());
  for (Point& place : standard) place.z = 0;
  require_usable(standard);
  const State& state = *state_;
  standard = state.model.in_frame(standard);
  Predictions found =
      state.in_given_units(state.global ? state.global->predict(standard) : state.local->predict(standard), places);
  const Array<std::int32_t> sites = state.distinct.sites_at(places);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (sites[i] < state.distinct.count()) {
      const State::Site& site = state.sites[sites[i]];
      found.estimates[i] = site.total / site.count;
      found.variances[i] = state.model.nugget * state.model.sill * (site.count - 1) / site.count;
    } else if (!std::isfinite(found.estimates[i])) {
      throw InputError(fmt::format("the neighbours of ({}, {}) lie on one line; take more of them, or a constant drift",
                                   places[i].x, places[i].y));
    }
  }
  return found;
}

Predictions Kriging::leave_one_out() const {
  const State& state = *state_;
  Predictions found =
      state.in_given_units(state.global ? state.global->leave_one_out() : state.local->leave_one_out(), state.points);
  if (state.kept_as.empty()) return found;
  Predictions repeated;
  for (const std::int32_t point : state.kept_as) {
    repeated.estimates.push_back(found.estimates[point]);
    repeated.variances.push_back(found.variances[point]);
  }
  return repeated;
}

}  // namespace facewright
