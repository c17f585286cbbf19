// Kriging each place from its nearest points. Points and places are in the standard frame, and variances in units of
// its sill. A place whose neighbours lie on one line, under a linear drift, gets NaN.
#pragma once

#include "facewright/geostatistics.hpp"
#include "host/kriging/site_tree.hpp"
#include "host/kriging/standard_model.hpp"

namespace facewright {

class MovingNeighbourhood {
 public:
  /// Along survey lines, the nearest points settle no slope across the line. With `looks_wider`, a place is kriged from
  /// ever fewer of the points too, and takes such an estimate if it halves the variance.
  /// There must be more points than neighbours.
  MovingNeighbourhood(const Executor& executor, std::span<const Point> points, const StandardModel& model, Drift drift,
                      int neighbours, bool looks_wider);

  Predictions predict(std::span<const Point> places) const;
  Predictions leave_one_out() const;

 private:
  Predictions krige(View<const double> x, View<const double> y, bool leaving_out) const;

  const Executor& executor_;
  const StandardModel& model_;
  Drift drift_;
  int neighbours_;
  PlacedSiteTree tree_;
  std::unique_ptr<MovingNeighbourhood> wider_;
};

}  // namespace facewright
