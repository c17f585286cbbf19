// Where a correlation matrix can be other than zero. Points further apart than the range are uncorrelated, so sorting
// them along a direction confines the matrix, and its Cholesky factor, to a band of varying width.
#pragma once

#include <span>
#include <vector>

#include "facewright/modes.hpp"

namespace facewright {

/// The lower triangle, as panels: each is `tile` columns wide, and runs from the diagonal down to its end.
struct Envelope {
  Index tile = 0;
  std::vector<Index> ends;

  /// With the padding that fills the last panel.
  Index order() const { return panels() * tile; }
  Index panels() const { return std::ssize(ends); }
  Index height(Index panel) const { return ends[panel] - panel * tile; }
  Index greatest_height() const;
  Index entries() const;
  /// Widens it to hold another with the same tile.
  void include(const Envelope& other);
};

/// A set's points in the order that gives the narrowest envelope. No order of the input changes it.
struct Ordering {
  Status status = Status::ok;
  std::vector<int> points;  ///< Places in the set
  Envelope envelope;
};

Ordering order_points(std::span<const Point> points, const Ranges& ranges, Device device);

/// For kriging, which takes any number of points and lets them coincide. Their ranges are 1.
Ordering order_standard_points(std::span<const Point> points, bool uncorrelated_beyond_range, Device device);

}  // namespace facewright
