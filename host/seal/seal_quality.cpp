#include "host/seal/seal_quality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "facewright/error.hpp"

namespace facewright {
namespace seal {
namespace {

// In mm.
constexpr double widest_bridged_hole = 22;
constexpr double greatest_off_surface = 4;
constexpr double rough_height = 0.15;

/// The square of the skin's fourth difference along its normal, scaled so that on white noise its mean is the variance.
/// A smooth skin has almost none, however it curves.
double squared_bump(const Skin& skin, Point site, Point step) {
  constexpr std::array<double, 5> stencil = {1, -4, 6, -4, 1};
  Point difference{};
  for (int k = 0; k < 5; ++k) difference = difference + stencil[k] * skin.at(site + (k - 2) * step);
  return square(dot(difference, skin.normal(site))) / 70;
}

/// For each point of the line, in a patch about 25 mm long and 15 mm wide: the RMS bump along the line, or across it.
std::vector<double> bumps_under(const Skin& skin, std::span<const Point> line, bool along_line) {
  constexpr int half_patch = 4;
  constexpr double step = 2.5;
  const Index count = std::ssize(line);
  std::vector<double> squares(count), samples(count), heights(count);
  for (Index i = 0; i < count; ++i) {
    const Point site = Skin::site_of(line[i]);
    const Point along = step * unit(Skin::site_of(line[(i + 1) % count]) - site), across = {-along.y, along.x, 0};
    for (const double offset : {-1, 0, 1}) {
      const double bump = squared_bump(skin, site + offset * across, along_line ? along : across);
      if (is_finite(bump)) squares[i] += bump, ++samples[i];
    }
  }
  for (Index i = 0; i < count; ++i) {
    double total = 0, weight = 0;
    for (Index k = i + count - half_patch; k <= i + count + half_patch; ++k)
      total += squares[k % count], weight += samples[k % count];
    heights[i] = root(total / greater(weight, 1.0));
  }
  return heights;
}

/// Hair and noise are rough both ways, but a crease only one.
std::vector<double> roughness_under(const Skin& skin, std::span<const Point> line) {
  std::vector<double> heights = bumps_under(skin, line, true);
  std::ranges::transform(heights, bumps_under(skin, line, false), heights.begin(),
                         [](double a, double b) { return lesser(a, b); });
  return heights;
}

}  // namespace

std::string describe_place(const Features& features, Point site) {
  const char* side = site.y > 0 ? "right" : "left";
  const Point corner = Skin::site_of(features.mouth_corner);
  if (site.x < corner.x) return magnitude(site.y) < corner.y ? "at the chin" : fmt::format("on the {} jaw", side);
  return magnitude(site.y) < corner.y ? fmt::format("on the {} of the nose", side)
                                      : fmt::format("on the {} cheek", side);
}

SealQuality judge_line(const FaceSurface& surface, const MappedFace& face, std::span<const Point> line) {
  SealQuality quality{.landmark_gap = surface.landmark_gap,
                      .landmark_shift = face.landmark_shift,
                      .asymmetry = face.asymmetry,
                      .spikes = surface.spikes};
  const Index count = std::ssize(line);
  std::vector<Point> in_scan;
  for (Index i = 0; i < count; ++i) {
    quality.perimeter += norm(line[(i + 1) % count] - line[i]);
    in_scan.push_back(face.frame.to_scan(line[i]));
  }
  const double step = quality.perimeter / static_cast<double>(count);
  const Array<SurfacePoint> closest = surface.bvh.closest_points(in_scan);
  const std::vector<double> roughness = roughness_under(face.skin, line);

  double on_skin = 0, squares = 0;
  for (Index i = 0; i < count; ++i) {
    const auto place = [&] { return describe_place(face.features, Skin::site_of(line[i])); };
    Index run = 0;
    while (run < count && face.skin.is_bridged(Skin::site_of(line[(i + run) % count]))) ++run;
    if (static_cast<double>(run) * step > widest_bridged_hole) {
      throw InputError(fmt::format("the line would cross a hole of over {} mm {}", widest_bridged_hole, place()));
    }
    if (run > 0) {
      quality.bridged += step;
      continue;
    }
    if (closest[i].distance > greatest_off_surface) {
      throw InputError(fmt::format("the skin is too uneven {} for a smooth line to lie on it", place()));
    }
    ++on_skin, squares += square(closest[i].distance);
    quality.off_surface_max = greater(quality.off_surface_max, closest[i].distance);
    quality.roughness = greater(quality.roughness, roughness[i]);
    quality.rough += roughness[i] > rough_height ? step : 0;
  }
  quality.off_surface_rms = root(squares / on_skin);
  return quality;
}

}  // namespace seal

std::string describe_doubts(const SealQuality& quality) {
  constexpr double long_bridge = 15, far_off_surface = 1.5, far_shift = 13, lopsided = 3;
  std::vector<std::string_view> doubts;
  if (quality.rough > 0) doubts.emplace_back("rough skin");
  if (quality.bridged > long_bridge) doubts.emplace_back("holes under the line");
  if (quality.off_surface_max > far_off_surface) doubts.emplace_back("a step under the line");
  if (quality.landmark_shift > far_shift) doubts.emplace_back("a landmark is far from its feature");
  if (quality.asymmetry > lopsided) doubts.emplace_back("a lopsided face");
  return fmt::to_string(fmt::join(doubts, "; "));
}

}  // namespace facewright
