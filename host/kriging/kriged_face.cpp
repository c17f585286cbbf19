#include "host/kriging/kriged_face.hpp"

#include <algorithm>

#include "host/geometry/shapes.hpp"
#include "host/kriging/trend_surface.hpp"
#include "kernels/math/kriging_system.hpp"

namespace facewright {
namespace {

std::vector<Point> lowered(std::vector<Point> points, std::span<const double> heights) {
  for (std::size_t i = 0; i < points.size(); ++i) points[i].z -= heights[i];
  return points;
}

/// Mode i is λᵢ (γ₀·vᵢ)(vᵢ·e), where γ₀ is the variogram from a place to each site, and e is the sites' z.
Matrix mode_heights(const Inspection& face, std::span<const Point> sites, std::span<const Point> places) {
  const Matrix& vectors = face.eigenvectors;
  Matrix heights(vectors.rows, std::ssize(places), Array<double>(vectors.rows * places.size(), 0));
  std::vector<double> strengths(vectors.rows);
  for (Index mode = 0; mode < vectors.rows; ++mode) {
    for (Index i = 0; i < vectors.columns; ++i)
      strengths[mode] += face.eigenvalues[mode] * vectors(mode, i) * sites[i].z;
  }
  // Each vᵢ sums to zero, so the sill in γ₀ = sill · (1 - correlation) drops out, and with it every site out of range.
  for (Index place = 0; place < heights.columns; ++place) {
    for (Index i = 0; i < vectors.columns; ++i) {
      const double correlation = kernels::correlation((places[place].x - sites[i].x) / face.ranges.x,
                                                      (places[place].y - sites[i].y) / face.ranges.y);
      if (correlation == 0) continue;
      for (Index mode = 0; mode < vectors.rows; ++mode)
        heights(mode, place) -= face.measures.sill * correlation * vectors(mode, i) * strengths[mode];
    }
  }
  return heights;
}

}  // namespace

std::vector<double> KrigedParts::all_modes() const {
  std::vector<double> heights(modes.columns);
  for (Index mode = 0; mode < modes.rows; ++mode)
    std::ranges::transform(heights, modes.row(mode), heights.begin(), std::plus());
  return heights;
}

std::vector<double> KrigedParts::sum() const {
  std::vector<double> heights = all_modes();
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] += trend[i] + plane[i];
  return heights;
}

KrigedParts krige_face(const Inspection& face, std::span<const Point> places) {
  const TrendSurface trend(all_points(face.oriented), TrendOrder::quadratic);
  const std::vector<Point> residuals = trend.residuals(all_points(face.sparsed));
  // What the modes leave of the residuals lies exactly in a plane.
  const KrigedParts at_sites{.modes = mode_heights(face, residuals, residuals)};
  const TrendSurface plane(lowered(residuals, at_sites.all_modes()), TrendOrder::linear);
  return {trend.at(places), plane.at(places), mode_heights(face, residuals, places)};
}

}  // namespace facewright
