// Steps that people like to read.
#pragma once

#include <cmath>
#include <initializer_list>

namespace facewright {

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
inline double round_step(double step) {
  const double power = std::pow(10, std::floor(std::log10(step)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power >= step) return digit * power;
  }
  return 10 * power;
}

}  // namespace facewright
