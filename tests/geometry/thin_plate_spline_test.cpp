#include "host/geometry/thin_plate_spline.hpp"

#include <gtest/gtest.h>

#include "facewright/error.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

const std::vector<Point> spline_sources = {{0, 0, 0}, {10, 0, 0}, {0, 10, 0}, {0, 0, 10}, {10, 10, 10}, {3, 7, 2}};

TEST(ThinPlateSpline, MatchesSciPy) {
  const std::vector<Point> targets = {{1, 0, 0}, {10, 2, 0}, {0, 10, -3}, {0, 1, 10}, {12, 10, 9}, {3, 5, 4}};
  // RBFInterpolator(sources, targets, kernel="linear" and "cubic", degree=1) at (4, 4, 6).
  const ThinPlateSpline linear(spline_sources, targets), cubic(spline_sources, targets, ThinPlateSpline::Kernel::cubic);
  EXPECT_LT(norm(linear({4, 4, 6}) - Point{4.4297119809571, 3.6563666246606, 6.9074588427376}), 1e-11);
  EXPECT_LT(norm(cubic({4, 4, 6}) - Point{4.1520519456761, 2.4874755731662, 8.8473247918218}), 1e-11);
  for (std::size_t i = 0; i < targets.size(); ++i) EXPECT_LT(norm(linear(spline_sources[i]) - targets[i]), 1e-12);
}

TEST(ThinPlateSpline, RefusesPointsThatCannotFixAWarp) {
  std::vector<Point> repeated = spline_sources, flat = spline_sources;
  repeated.back() = repeated.front();
  for (Point& point : flat) point.z = point.x + point.y;
  EXPECT_THROW(ThinPlateSpline(repeated, spline_sources), InputError);
  EXPECT_THROW(ThinPlateSpline(flat, spline_sources), InputError);
}

}  // namespace
}  // namespace facewright
