// Smooths numbers that lie at uneven steps round a loop.
#pragma once

#include <vector>

namespace facewright::plug {

/// A number for each meridian.
using Series = std::vector<double>;

class Smoother {
 public:
  /// `steps` run from each place to the next. A value has no say beyond `reach`, a share of the way round.
  Smoother(const Series& steps, double reach);

  Series mean(const Series& values) const;
  /// A smooth series that is nowhere below the values.
  Series ceiling(const Series& values) const;

 private:
  struct Neighbour {
    int place;
    double weight;
  };
  std::vector<std::vector<Neighbour>> neighbours_;
};

}  // namespace facewright::plug
