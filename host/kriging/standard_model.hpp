// A model as the kernels take it: a correlation, in a frame where the ranges are 1 both ways.
#pragma once

#include "facewright/variograms.hpp"

namespace facewright {

class StandardModel {
 public:
  /// The frame is centred on the points. For a shape that never levels off, it shrinks them to within 1 of each other.
  StandardModel(const VariogramModel& model, std::span<const Point> points);

  /// z stays as it is.
  std::vector<Point> in_frame(std::span<const Point> places) const;
  /// The energy matrix is this times the inverse of the correlations, with the drift projected out.
  double energy_scale() const { return (shape == VariogramShape::thin_plate ? 1 : -1) / sill; }
  /// A smaller pivot, or eigenvalue, leaves too few digits.
  double least_pivot() const;
  /// Throws OptionError, with the remedy.
  [[noreturn]] void refuse_as_ill_conditioned() const;

  VariogramShape shape;
  double sill;
  double nugget;    ///< As a share of that sill
  double bowl = 0;  ///< The multiple of h² that the correlation lacks of the model's own shape

 private:
  Point centre_{}, along_{}, across_{};
};

/// The shape alone, at a distance in units of the range.
double unit_semivariance(VariogramShape shape, double h);

}  // namespace facewright
