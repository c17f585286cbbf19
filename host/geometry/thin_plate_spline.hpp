// The smoothest warp of space that takes some points exactly to others.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "facewright/population.hpp"

namespace facewright {

class ThinPlateSpline {
 public:
  enum class Kernel {
    linear,  ///< -r, which least bends three dimensions
    cubic,   ///< r³, which also keeps the slope continuous at each point
    planar,  ///< r² ln r², which least bends two dimensions. The sources' z is ignored
  };

  /// Throws InputError if two sources coincide, or all lie in one plane; for `planar`, on one line.
  ThinPlateSpline(std::span<const Point> sources, std::span<const Point> targets, Kernel kernel = Kernel::linear);

  Point operator()(Point point) const;

  /// The warp is Σ weight · kernel(r) + affine[0] + x · affine[1] + y · affine[2] + z · affine[3].
  struct Constants {
    std::vector<Point> weights;
    std::array<Point, 4> affine;
  };
  /// In the sources' own units.
  Constants constants() const;

 private:
  double influence(Point a, Point b) const;
  Point standardised(Point point) const;

  Kernel kernel_;
  Point centre_{};
  double scale_ = 1;
  std::vector<Point> sources_;  ///< Standardised, so that the system is as well conditioned at any size
  std::vector<Point> weights_;  ///< Of each source, and then of 1, x, y and z
};

}  // namespace facewright
