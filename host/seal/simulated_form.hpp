// The true shapes of simulated people: the thesis's two faces, varied feature by feature.
#pragma once

#include <Eigen/Core>
#include <numbers>
#include <vector>

#include "kernels/math/random.hpp"

namespace facewright::simulated {

/// Points as columns.
using Points = Eigen::Matrix3Xd;

/// A closed polyline that can be walked by arc length.
class Loop {
 public:
  explicit Loop(Points corners);

  double length() const { return distances_.back(); }
  /// The point at this share of the length from the first corner. Any share is allowed: it wraps round.
  Eigen::Vector3d at(double share) const;

 private:
  Points corners_;
  std::vector<double> distances_;  // To each corner, then back to the first
};

/// In the frame of a prepared face.
struct Form {
  Loop seal;  ///< Clockwise from the bridge
  Points delineators;
};

/// Close to a standard normal draw, but never beyond 3.5, so that the largest population holds no monster.
inline double bell(kernels::Random& random) {
  double sum = 0;
  for (int term = 0; term < 4; ++term) sum += random.uniform();
  return (sum - 2) * std::numbers::sqrt3;
}

/// `spread` scales every departure from the mean form.
Form draw_form(kernels::Random random, double spread);

}  // namespace facewright::simulated
