// One axis of a plot: what it covers, and where its ticks go.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "kernels/core/round_step.hpp"

namespace facewright::report {

/// It starts empty.
struct Interval {
  double low = HUGE_VAL, high = -HUGE_VAL;

  bool empty() const { return !(low <= high); }
  double length() const { return high - low; }
  /// Passes over what is not finite.
  void include(double value);
};

struct Tick {
  double value;
  std::string label;
};

struct Axis {
  std::string title;  ///< With its unit. An axis with neither this nor `ticks` is not drawn
  /// It is widened to hold all that is drawn. An end that stays gets no margin, as suits 0 or 100%.
  Interval covers = {};
  bool logarithmic = false;
  bool whole = false;  ///< For counts
  bool reversed = false;
  std::vector<Tick> ticks = {};  ///< Empty: round numbers
};

/// An axis, once it is known what is drawn against it.
class Scale {
 public:
  Scale(Axis axis, Interval drawn);

  const Axis& axis() const { return axis_; }
  double length() const { return range_.length(); }
  /// From 0 at the axis's start to 1 at its end.
  double share(double value) const;
  /// The axis's own, or about this many at round numbers.
  std::vector<Tick> ticks(double wanted) const;

 private:
  Axis axis_;
  Interval range_;  ///< In powers of ten, on a logarithmic axis
};

}  // namespace facewright::report
