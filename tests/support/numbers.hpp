// Seeded numbers, and comparisons that a NaN cannot pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <span>

#include "kernels/math/random.hpp"

namespace facewright::test {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The same on every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed, 0) {}

  double uniform(double low, double high) { return low + (high - low) * random_.uniform(); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - random_.uniform()));
    return radius * std::cos(uniform(0, 2 * std::numbers::pi));
  }
  std::int64_t below(std::int64_t bound) { return random_.below(bound); }

 private:
  kernels::Random random_;
};

/// Infinite if any is NaN.
inline double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::isnan(value) ? HUGE_VAL : std::max(largest, std::abs(value));
  return largest;
}

/// Infinite if any is NaN, or if the lengths differ.
inline double largest_difference(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size()) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    largest = std::isnan(a[i] - b[i]) ? HUGE_VAL : std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

/// As a share of the largest expected value.
inline double relative_error(std::span<const double> found, std::span<const double> expected) {
  return largest_difference(found, expected) / largest_magnitude(expected);
}

}  // namespace facewright::test
