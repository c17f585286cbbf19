#include "host/kriging/rose.hpp"

#include <cmath>
#include <numbers>

namespace facewright {

std::vector<VariogramBin> windowed_variogram(std::span<const Point> points, std::span<const double> residuals,
                                             double direction, double window) {
  std::vector<VariogramBin> bins(variogram_lags);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double dx = points[i].x - points[j].x;
      const double dy = points[i].y - points[j].y;
      const double aside = std::remainder(std::atan2(dy, dx) * 180 / std::numbers::pi - direction, 180);
      const double distance = std::hypot(dx, dy);
      if (aside < -window / 2 || aside >= window / 2 || distance >= variogram_lags) continue;
      VariogramBin& bin = bins[static_cast<std::size_t>(distance)];
      bin.pairs += 1;
      bin.semivariance += (0.5 * std::pow(residuals[i] - residuals[j], 2) - bin.semivariance) / bin.pairs;
    }
  }
  return bins;
}

}  // namespace facewright
