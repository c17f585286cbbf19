// A thin-plate spline between two forms, taken apart (thesis 2.2.4.8).
#include <algorithm>
#include <cmath>

#include "host/forms/batches.hpp"
#include "host/geometry/thin_plate_spline.hpp"
#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

Matrix as_rows(std::span<const Point> points, int dimensions) {
  Matrix rows(std::ssize(points), dimensions);
  for (Index i = 0; i < rows.rows; ++i) {
    const std::array xyz = {points[i].x, points[i].y, points[i].z};
    std::copy_n(xyz.begin(), dimensions, rows.row(i).begin());
  }
  return rows;
}

void require_distinct_landmarks(std::span<const Point> points) {
  const int count = static_cast<int>(points.size());
  const Point centre = centroid(Serial(), points.data(), count);
  const double least = 1e-18 * principal_axes(Serial(), points.data(), count, centre).major.eigenvalue / count;
  for (int j = 0; j < count; ++j) {
    for (int i = 0; i < j; ++i) {
      if (squared_norm(points[i] - points[j]) <= least)
        throw InputError(
            fmt::format("landmarks {} and {} of the reference coincide, so no spline can part them", i + 1, j + 1));
    }
  }
}

}  // namespace

ThinPlateShifts thin_plate_shifts(const Forms& reference, std::span<const double> target,
                                  std::span<const double> points) {
  require_one_form("the reference", reference, max_paired_landmarks);
  require_one_form("the target", reference.like(target), max_paired_landmarks);
  const int dimensions = reference.dimensions;
  require_size("the points", std::ssize(points), std::ssize(points) / dimensions * dimensions);
  const std::vector<Point> sources = landmarks_of(reference.coordinates, dimensions),
                           aims = landmarks_of(target, dimensions);
  require_distinct_landmarks(sources);
  const ThinPlateSpline spline(sources, aims,
                               dimensions == 2 ? ThinPlateSpline::Kernel::planar : ThinPlateSpline::Kernel::linear);
  const auto [weights, affine] = spline.constants();

  ThinPlateShifts result{as_rows(weights, dimensions), as_rows(std::span(affine).first(dimensions + 1), dimensions)};
  const auto affine_part = [&](Point p) { return affine[0] + p.x * affine[1] + p.y * affine[2] + p.z * affine[3]; };
  // The weights cancel any affine map, and leaving it out spares the sum that cancellation.
  for (std::size_t i = 0; i < aims.size(); ++i)
    result.bending_energy += dot(weights[i], aims[i] - affine_part(sources[i]));
  result.bending_energy = std::max(result.bending_energy, 0.0);

  std::vector<Point> flat = points.empty() ? sources : landmarks_of(points, dimensions), bent(flat.size());
  for (std::size_t i = 0; i < flat.size(); ++i) {
    const Point warped = spline(flat[i]);
    flat[i] = affine_part(flat[i]);
    bent[i] = warped - flat[i];
  }
  result.affine_parts = as_rows(flat, dimensions);
  result.non_affine_parts = as_rows(bent, dimensions);
  return result;
}

Lattice lattice_over(const Forms& form, int cells) {
  require_one_form("the form", form, max_landmarks);
  require_between("the number of cells", cells, 4, 200);
  std::array<double, 3> low = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  double longest = 0;
  for (std::size_t i = 0; i < form.coordinates.size(); ++i) {
    const std::size_t axis = i % form.dimensions;
    low[axis] = std::min(low[axis], form.coordinates[i]);
    high[axis] = std::max(high[axis], form.coordinates[i]);
    longest = std::max(longest, high[axis] - low[axis]);
  }
  if (longest == 0) throw InputError("all the landmarks of a form lie on one point");

  const double side = longest / (cells - 2);
  Lattice lattice;
  for (int axis = 0; axis < form.dimensions; ++axis)
    lattice.shape[axis] = 2 * static_cast<int>(std::ceil((high[axis] - low[axis]) / (2 * side) + 0.999)) + 1;
  const auto [across, down, deep] = lattice.shape;
  for (int node = 0; node < across * down * deep; ++node) {
    const std::array steps = {node % across - across / 2, node / across % down - down / 2,
                              node / across / down - deep / 2};
    for (int axis = 0; axis < form.dimensions; ++axis)
      lattice.nodes.push_back((low[axis] + high[axis]) / 2 + side * steps[axis]);
  }
  return lattice;
}

}  // namespace facewright
