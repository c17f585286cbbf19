// The energy matrix, its modes and their surfaces, under any model.
#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/kriging/distinct_sites.hpp"
#include "host/kriging/global_system.hpp"
#include "host/kriging/trend_surface.hpp"
#include "host/kriging/whole_spectrum.hpp"

namespace facewright {
namespace {

void require_at_most(std::span<const Point> points, Index most, std::string_view what) {
  if (std::ssize(points) > most)
    throw OptionError(fmt::format("{} at most {} points, not {}", what, most, points.size()));
}

Modes modes_of_whole_matrix(const Executor& executor, std::span<const Point> points, const StandardModel& model,
                            const ModeCount& count) {
  require_at_most(points, max_dense_mode_points, "the modes of any model but a spherical one with no nugget take");
  ModeSeries all = correlation_modes(executor, points, model);
  if (all.values[0] + model.nugget <= model.least_pivot()) model.refuse_as_ill_conditioned();
  for (double& value : all.values) value = model.energy_scale() / (value + model.nugget);
  if (count.all) {
    if (std::ssize(points) > most_points_with_every_vector) all.vectors = {};
    return {Status::ok, std::move(all)};
  }
  const auto end = [&](bool last) {
    const Index wanted = std::min<Index>(count.each_end, all.vectors.rows);
    ModeSeries series{std::vector<double>(wanted), {wanted, all.vectors.columns}};
    for (Index k = 0; k < wanted; ++k) {
      const Index mode = last ? all.vectors.rows - 1 - k : k;
      series.values[k] = all.values[mode];
      std::ranges::copy(all.vectors.row(mode), series.vectors.row(k).begin());
    }
    return series;
  };
  return {Status::ok, end(false), end(true)};
}

std::vector<Point> standard_residuals(std::span<const Point> points, const TrendSurface& trend,
                                      const StandardModel& model) {
  require_at_most(points, max_mode_points, "one system takes");
  (void)TrendSurface(points, TrendOrder::linear);  // Throws unless they settle the drift
  return model.in_frame(trend.residuals(points));
}

/// γ is 0 at a point's own site, so there its weight meets the nugget too.
void add_nugget_at_sites(std::span<const Point> points, const Matrix& weights, double nugget,
                         std::span<const Point> places, Matrix& sums) {
  const DistinctSites distinct(points);
  std::vector<std::vector<Index>> points_at(distinct.count());
  for (Index i = 0; i < std::ssize(points); ++i) points_at[distinct.site_of(i)].push_back(i);
  const Array<std::int32_t> sites = distinct.sites_at(places);
  for (Index place = 0; place < sums.columns; ++place) {
    if (sites[place] >= distinct.count()) continue;
    const std::vector<Index>& here = points_at[sites[place]];
    for (Index row = 0; row < sums.rows; ++row) {
      for (const Index point : here)
        sums(row, place) += nugget * weights(row, point) / static_cast<double>(here.size());
    }
  }
}

}  // namespace

SurfaceModes surface_modes(const Executor& executor, std::vector<Point> points, const VariogramModel& model,
                           TrendOrder trend, const ModeCount& count) {
  validate(count);
  require_usable(points);
  SurfaceModes surface{std::move(points)};
  surface.residuals = remove_polynomial(surface.points, trend);
  const std::vector<Point>& sites = surface.points;

  const StandardModel standard(model, sites);
  const bool wants_every_vector = count.all && std::ssize(sites) <= most_points_with_every_vector;
  if (model.shape != VariogramShape::spherical || model.nugget > 0 || wants_every_vector) {
    surface.modes = modes_of_whole_matrix(executor, sites, standard, count);
    return surface;
  }
  // Points that need no turning stay as they are, so that a grid is still seen to be one.
  const std::vector<Point> turned = model.angle == 0 ? sites : standard.in_frame(sites);
  const Ranges ranges = model.angle == 0 ? model.ranges : Ranges{1, 1};
  const DenseSet set{turned, model.sill};
  surface.modes =
      count.all ? whole_spectrum(executor, set, ranges)
                : std::move(bending_modes(executor, {&set, 1}, ranges, {count.each_end, count.each_end, true})[0]);
  return surface;
}

Matrix energy_matrix(const Executor& executor, std::span<const Point> points, const VariogramModel& model) {
  require_usable(points);
  require_at_most(points, max_spectrum_points, "an energy matrix takes");
  const StandardModel standard(model, points);
  const std::vector<Point> sites = standard_residuals(points, {points, TrendOrder::none}, standard);
  Matrix energy = GlobalSystem(executor, sites, standard, Drift::linear).energy();
  for (double& entry : energy.values) entry *= standard.energy_scale();
  return energy;
}

SurfaceParts surface_parts(const Executor& executor, std::span<const Point> points, const VariogramModel& model,
                           TrendOrder trend, const ModeSeries& modes, std::span<const Point> places) {
  require_usable(points);
  const Index count = modes.vectors.rows, size = std::ssize(points);
  if (count > 0 && (modes.vectors.columns != size || std::ssize(modes.values) != count))
    throw OptionError("the modes must have an eigenvalue each, and an entry for each point");
  const TrendSurface polynomial(points, trend);
  const StandardModel standard(model, points);
  const std::vector<Point> sites = standard_residuals(points, polynomial, standard), spots = standard.in_frame(places);
  const GlobalSystem system(executor, sites, standard, Drift::linear);

  // Each mode's share of the dual weights, and last what is left of them.
  Matrix weights(count + 1, size);
  std::ranges::copy(system.dual_weights(), weights.row(count).begin());
  for (Index mode = 0; mode < count; ++mode) {
    double constant = 0;
    for (Index i = 0; i < size; ++i) constant += modes.vectors(mode, i) * sites[i].z;
    for (Index i = 0; i < size; ++i) {
      weights(mode, i) = modes.values[mode] / standard.energy_scale() * constant * modes.vectors(mode, i);
      weights(count, i) -= weights(mode, i);
    }
  }
  Matrix sums = system.correlation_sums(weights, spots);
  if (standard.nugget > 0) add_nugget_at_sites(points, weights, standard.nugget, places, sums);

  // Weights that are blind to the drift see a multiple of h² as a constant, which moves from the plane to the modes.
  double moved = 0;
  for (Index row = 0; row <= count; ++row) {
    double level = 0;
    for (Index i = 0; i < size; ++i)
      level += standard.bowl * weights(row, i) * (sites[i].x * sites[i].x + sites[i].y * sites[i].y);
    for (double& height : sums.row(row)) height += level;
    moved += level;
  }
  SurfaceParts parts{
      polynomial.at(places), std::vector<double>(places.size()), {}, {sums.row(count).begin(), sums.row(count).end()}};
  std::ranges::transform(spots, parts.plane.begin(), [&](const Point& spot) { return system.drift_at(spot) - moved; });
  sums.values.resize(count * sums.columns);
  parts.modes = {count, sums.columns, std::move(sums.values)};
  return parts;
}

}  // namespace facewright
