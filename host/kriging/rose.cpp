#include "host/kriging/rose.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/math/kriging_system.hpp"
#include "kernels/math/variogram.hpp"

namespace facewright {

std::vector<DirectionalVariogram> rose_variograms(std::span<const Point> points, std::span<const double> residuals) {
  constexpr double window = 180.0 / rose_petals;
  std::vector<DirectionalVariogram> petals(rose_petals);
  std::array<double, rose_petals> edge_cosines;
  for (int k = 0; k < rose_petals; ++k) {
    petals[k] = {k * window, window, std::vector<VariogramBin>(variogram_lags)};
    edge_cosines[k] = std::sin((90 - (k + 0.5) * window) * std::numbers::pi / 180);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double dx = points[i].x - points[j].x, dy = points[i].y - points[j].y;
      const double distance = std::sqrt(dx * dx + dy * dy), along = dy < 0 ? -dx : dx;
      if (distance >= variogram_lags) continue;
      // The cosine falls all through the half circle, so counting the edges passed needs no arc tangent.
      int passed = 0;
      for (const double cosine : edge_cosines) passed += along <= distance * cosine ? 1 : 0;
      VariogramBin& bin = petals[passed % rose_petals].bins[static_cast<int>(distance)];
      bin.pairs += 1;
      bin.semivariance += 0.5 * kernels::square(residuals[i] - residuals[j]);
    }
  }
  for (DirectionalVariogram& petal : petals) {
    for (VariogramBin& bin : petal.bins) bin.semivariance /= std::max(bin.pairs, 1.0);
  }
  return petals;
}

double fitted_range(std::span<const VariogramBin> bins, double sill) {
  double pairs = 0, highest = sill;
  for (const VariogramBin& bin : bins) {
    pairs += bin.pairs;
    highest = std::max(highest, bin.semivariance);
  }
  // The format of a set with at least these pairs and these differences has room for them.
  const kernels::TallyFormat format(static_cast<int>(std::sqrt(2 * pairs)) + 2, highest);
  std::array<kernels::Tally, variogram_lags> tallies{};
  std::ranges::transform(bins, tallies.begin(), [&](const VariogramBin& bin) {
    const auto one = std::bit_cast<kernels::Tally>(format.encode(std::sqrt(2 * bin.semivariance))) + format.bias();
    return static_cast<kernels::Tally>(bin.pairs) * one;
  });
  return kernels::fit_range({tallies.data(), 1}, format, sill);
}

double model_semivariance(double distance, double sill, double range) {
  return sill * (1 - kernels::correlation(distance / range, 0.0));
}

}  // namespace facewright
