#include "host/geometry/thin_plate_spline.hpp"

#include <Eigen/LU>

#include "kernels/core/require.hpp"
#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

// [K P; Pᵀ 0] [w; a] = [targets; 0], where K holds the kernel between sources and P = [1 x y z].
ThinPlateSpline::ThinPlateSpline(std::span<const Point> sources, std::span<const Point> targets, Kernel kernel)
    : kernel_(kernel), sources_(sources.begin(), sources.end()) {
  const Index count = std::ssize(sources);
  require_size("a spline's targets", std::ssize(targets), count);
  centre_ = centroid(Serial(), sources.data(), static_cast<int>(count));
  const Axes axes = principal_axes(Serial(), sources.data(), static_cast<int>(count), centre_);
  if (!(axes.minor.eigenvalue > 1e-12 * axes.major.eigenvalue)) throw InputError("a warp's points lie in one plane");
  scale_ = root(static_cast<double>(count) / axes.major.eigenvalue);
  for (Point& source : sources_) source = standardised(source);

  Eigen::MatrixXd system = Eigen::MatrixXd::Zero(count + 4, count + 4);
  Eigen::MatrixXd wanted = Eigen::MatrixXd::Zero(count + 4, 3);
  if (std::ssize(targets) != count) throw InputError("a warp needs a target for each of its points");
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < i; ++j) {
      system(i, j) = system(j, i) = influence(sources_[i], sources_[j]);
      if (system(i, j) == 0) throw InputError("two of a warp's points coincide");
    }
    for (Index k = count; const double term : {1.0, sources_[i].x, sources_[i].y, sources_[i].z}) {
      system(i, k) = system(k, i) = term;
      ++k;
    }
    wanted(i, 0) = targets[i].x, wanted(i, 1) = targets[i].y, wanted(i, 2) = targets[i].z;
  }
  const Eigen::MatrixXd weights = Eigen::PartialPivLU<Eigen::MatrixXd>(system).solve(wanted);
  for (Index i = 0; i < weights.rows(); ++i) weights_.push_back({weights(i, 0), weights(i, 1), weights(i, 2)});
}

Point ThinPlateSpline::operator()(Point point) const {
  const Point p = standardised(point);
  const Point* const affine = &weights_[sources_.size()];
  Point warped = affine[0] + p.x * affine[1] + p.y * affine[2] + p.z * affine[3];
  for (std::size_t i = 0; i < sources_.size(); ++i) warped = warped + influence(p, sources_[i]) * weights_[i];
  return warped;
}

double ThinPlateSpline::influence(Point a, Point b) const {
  const double r = norm(a - b);
  return kernel_ == Kernel::linear ? -r : r * r * r;
}

Point ThinPlateSpline::standardised(Point point) const { return scale_ * (point - centre_); }

}  // namespace facewright
