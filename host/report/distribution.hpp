// Summaries of a list of numbers.
#pragma once

#include <string>
#include <vector>

#include "facewright/array.hpp"
#include "host/report/plot.hpp"

namespace facewright::report {

/// The finite ones among some values.
class Distribution {
 public:
  explicit Distribution(std::vector<double> values);

  Index count() const { return std::ssize(sorted_); }
  /// Linearly interpolated, for a share from 0 to 1. NaN if there are no values.
  double quantile(double share) const;
  /// Counts in up to 40 bins with round edges.
  Plot histogram(Frame frame, std::string value_title, std::string count_title) const;

 private:
  std::vector<double> sorted_;
};

}  // namespace facewright::report
