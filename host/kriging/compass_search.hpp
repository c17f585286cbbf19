// The least of a smooth function of a few numbers, near a start.
#pragma once

#include <array>

namespace facewright {

using SearchPoint = std::array<double, 3>;

/// Steps each way along the first `dimensions` axes, and halves the step when none helps. `cost` may be infinite.
template <class Cost>
SearchPoint compass_search(SearchPoint best, int dimensions, const Cost& cost) {
  constexpr double least_step = 1e-8;
  constexpr int most_rounds = 3000;
  double lowest = cost(best), step = 0.25;
  for (int round = 0; round < most_rounds && step > least_step; ++round) {
    const double before = lowest;
    for (int move = 0; move < 2 * dimensions; ++move) {
      SearchPoint trial = best;
      trial[move / 2] += move % 2 == 0 ? step : -step;
      if (const double price = cost(trial); price < lowest) {
        lowest = price;
        best = trial;
      }
    }
    if (lowest == before) step /= 2;
  }
  return best;
}

}  // namespace facewright
