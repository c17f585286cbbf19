// The thesis's test of whether eigenvalues tell of form: an ellipse with a nose and a chin, changed in twelve ways.
#include <cmath>

#include "facewright/geostatistics.hpp"
#include "host/kriging/trend_surface.hpp"

namespace facewright {
namespace {

struct EggChange {
  const char* name;
  Point scale = {1, 1, 1};
  Point nose = {}, chin = {};  ///< Shifts
};

/// Table 3.2, whose 16 points on the ellipse are evenly spaced in x.
std::vector<Point> egg_points(const EggChange& change) {
  constexpr double half_length = 58, half_width = 44;
  std::vector<Point> points(16);
  for (int i = 0; i < 16; ++i) {
    const double share = std::abs(i - 8) / 4.0 - 1;
    points[i] = {half_length * share, (i <= 8 ? half_width : -half_width) * std::sqrt(1 - share * share), 0};
  }
  points.push_back({20 + change.nose.x, 0, 20 + change.nose.z});
  points.push_back({-40 + change.chin.x, 0, 10 + change.chin.z});
  for (Point& point : points) point = {change.scale.x * point.x, change.scale.y * point.y, change.scale.z * point.z};
  return points;
}

}  // namespace

std::vector<Egg> egg_study(const Executor& executor) {
  constexpr Ranges thesis_ranges{33.621, 17.655};
  constexpr EggChange changes[] = {{"egg"},
                                   {"egg-x130", {1.3, 1, 1}},
                                   {"egg-y130", {1, 1.3, 1}},
                                   {"egg-xy130", {1.3, 1.3, 1}},
                                   {"egg-130", {1.3, 1.3, 1.3}},
                                   {.name = "nose-up", .nose = {0, 0, 5}},
                                   {.name = "nose-down", .nose = {0, 0, -5}},
                                   {.name = "chin-up", .chin = {0, 0, 5}},
                                   {.name = "chin-down", .chin = {0, 0, -5}},
                                   {.name = "nose-xpos", .nose = {5, 0, 0}},
                                   {.name = "nose-xneg", .nose = {-5, 0, 0}},
                                   {.name = "chin-xpos", .chin = {5, 0, 0}},
                                   {.name = "chin-xneg", .chin = {-5, 0, 0}}};
  std::vector<Egg> eggs;
  for (const EggChange& change : changes) {
    Egg& egg = eggs.emplace_back(change.name, egg_points(change));
    egg.sill = variance_of_residuals(egg.points, egg.points);
    egg.eigenvalues = whole_spectrum(executor, {egg.points, egg.sill}, thesis_ranges).leading.values;
  }
  return eggs;
}

}  // namespace facewright
