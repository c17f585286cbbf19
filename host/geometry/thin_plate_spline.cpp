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
  const bool is_planar = kernel == Kernel::planar;
  for (Point& source : sources_) source.z = is_planar ? 0 : source.z;
  centre_ = centroid(Serial(), sources_.data(), static_cast<int>(count));
  const Axes axes = principal_axes(Serial(), sources_.data(), static_cast<int>(count), centre_);
  if (!((is_planar ? axes.middle : axes.minor).eigenvalue > 1e-12 * axes.major.eigenvalue))
    throw InputError(is_planar ? "a warp's points lie on one line" : "a warp's points lie in one plane");
  scale_ = root(static_cast<double>(count) / axes.major.eigenvalue);
  for (Point& source : sources_) source = standardised(source);

  Eigen::MatrixXd system = Eigen::MatrixXd::Zero(count + 4, count + 4);
  Eigen::MatrixXd wanted = Eigen::MatrixXd::Zero(count + 4, 3);
  if (is_planar) system(count + 3, count + 3) = 1;  // No term in z
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < i; ++j) {
      system(i, j) = system(j, i) = influence(sources_[i], sources_[j]);
      if (sources_[i] == sources_[j]) throw InputError("two of a warp's points coincide");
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

ThinPlateSpline::Constants ThinPlateSpline::constants() const {
  const Point* const affine = &weights_[sources_.size()];
  Constants found{{}, {affine[0], scale_ * affine[1], scale_ * affine[2], scale_ * affine[3]}};
  Point& constant = found.affine[0];
  constant = constant - centre_.x * found.affine[1] - centre_.y * found.affine[2] - centre_.z * found.affine[3];
  const double factor =
      kernel_ == Kernel::planar ? square(scale_) : std::pow(scale_, kernel_ == Kernel::linear ? 1 : 3);
  found.weights.resize(sources_.size());
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    found.weights[i] = factor * weights_[i];
    // Scaling r adds r² ln s² to the planar kernel, and the weights sum that to a constant.
    if (kernel_ == Kernel::planar) constant = constant + std::log(factor) * squared_norm(sources_[i]) * weights_[i];
  }
  return found;
}

double ThinPlateSpline::influence(Point a, Point b) const {
  if (kernel_ == Kernel::planar) {
    const double squared = squared_norm(a - b);
    return squared > 0 ? squared * std::log(squared) : 0;
  }
  const double r = norm(a - b);
  return kernel_ == Kernel::linear ? -r : r * r * r;
}

Point ThinPlateSpline::standardised(Point point) const {
  if (kernel_ == Kernel::planar) point.z = 0;
  return scale_ * (point - centre_);
}

}  // namespace facewright
