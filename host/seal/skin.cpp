#include "host/seal/skin.hpp"

#include <algorithm>
#include <limits>

#include "facewright/error.hpp"
#include "host/geometry/thin_plate_spline.hpp"

namespace facewright::seal {
namespace {

constexpr double sites_per_radian = 70;
constexpr float no_skin = std::numeric_limits<float>::quiet_NaN();
/// About 30 mm across. What the line may cross is limited apart from this.
constexpr std::size_t largest_hole_pixels = 800;

}  // namespace

Skin::Skin(const Mesh& surface, const FaceFrame& frame, double reach)
    : reach_(reach), radii_(std::size_t{side} * side), bridged_(radii_.size()) {
  paint(surface, frame);
  bridge_holes();
}

Point Skin::site_of(Point point) {
  const double scale = 2 * sites_per_radian / (norm(point) + point.z);
  return {scale * point.x, scale * point.y, 0};
}

Point Skin::direction_of(Point site) {
  const Point s = (0.5 / sites_per_radian) * site;
  const double scale = 2 / (1 + squared_norm(s));
  return {scale * s.x, scale * s.y, scale - 1};
}

Point Skin::site_of_pixel(int pixel) {
  const int row = pixel / side, column = pixel % side;
  return {static_cast<double>(row - half_side), static_cast<double>(column - half_side), 0};
}

double Skin::radius(Point site) const {
  if (!(magnitude(site.x) < half_side && magnitude(site.y) < half_side)) return no_skin;
  const double x = site.x + half_side, y = site.y + half_side;
  const int row = lesser(static_cast<int>(x), side - 2), column = lesser(static_cast<int>(y), side - 2);
  const auto along = [&](const float* pair) { return pair[0] + (y - column) * (pair[1] - pair[0]); };
  const double below = along(&radii_[row * side + column]), above = along(&radii_[(row + 1) * side + column]);
  return below + (x - row) * (above - below);
}

Point Skin::front(double x, double y) const {
  const auto is_inside = [&](double z) { return norm({x, y, z}) < radius(site_of({x, y, z})); };
  double step = reach_ / 64, z = reach_;
  while (z > 0 && !is_inside(z - step)) z -= step;
  for (int halvings = 0; halvings < 12; ++halvings) {
    step /= 2;
    if (!is_inside(z - step)) z -= step;
  }
  // What stopped the search may be the rim of a hole, and then there is no skin just outside it.
  return over({x, y, z});
}

Point Skin::normal(Point site) const {
  constexpr Point up{1.5, 0, 0}, right{0, 1.5, 0};
  return unit(cross(at(site + up) - at(site - up), at(site + right) - at(site - right)));
}

bool Skin::is_bridged(Point site) const {
  return is_finite(radius(site)) && bridged_[std::lround(site.x + half_side) * side + std::lround(site.y + half_side)];
}

// Each pixel's ray is cut exactly with each triangle about it, and the furthest cut is kept.
void Skin::paint(const Mesh& surface, const FaceFrame& frame) {
  struct Corner {
    Point point;
    float x, y;  ///< In pixels; NaN if it is out of view
  };
  Array<Corner> corners(surface.vertices.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point point = frame.to_face(surface.vertices[i]), site = site_of(point);
    const bool in_view = squared_norm(point) < square(reach_) && point.z > 0;
    corners[i] = {point, in_view ? static_cast<float>(site.x + half_side) : no_skin,
                  static_cast<float>(site.y + half_side)};
  }
  static const std::vector<Point> directions = [] {
    std::vector<Point> all(std::size_t{side} * side);
    for (int pixel = 0; pixel < side * side; ++pixel) all[pixel] = direction_of(site_of_pixel(pixel));
    return all;
  }();

  for (const Triangle triangle : surface.triangles) {
    const Corner &a = corners[triangle.a], &b = corners[triangle.b], &c = corners[triangle.c];
    if (std::isnan(a.x + b.x + c.x)) continue;
    const double low_x = std::min({a.x, b.x, c.x}), high_x = std::max({a.x, b.x, c.x});
    const double low_y = std::min({a.y, b.y, c.y}), high_y = std::max({a.y, b.y, c.y});
    // The image of a straight side bulges a little. The shift makes a cast round down.
    constexpr int shift = 4 * side;
    const double bulge = 1e-3 + square(high_x - low_x + high_y - low_y) / (16 * sites_per_radian);
    const auto first = [&](double low) { return greater(static_cast<int>(low - bulge + shift) - shift + 1, 0); };
    const auto last = [&](double high) { return lesser(static_cast<int>(high + bulge + shift) - shift, side - 1); };
    const int first_row = first(low_x), last_row = last(high_x), first_column = first(low_y),
              last_column = last(high_y);
    if (first_row > last_row || first_column > last_column) continue;

    // A ray's products with these are its barycentric weights, divided by its length to the triangle.
    const double scale = 1 / dot(a.point, cross(b.point, c.point));
    const Point of_a = scale * cross(b.point, c.point), of_b = scale * cross(c.point, a.point),
                of_c = scale * cross(a.point, b.point);
    const double rounding = -1e-9 / reach_;
    for (int row = first_row; row <= last_row; ++row) {
      for (int pixel = row * side + first_column; pixel <= row * side + last_column; ++pixel) {
        const Point ray = directions[pixel];
        const double wa = dot(ray, of_a), wb = dot(ray, of_b), wc = dot(ray, of_c);
        const auto length = static_cast<float>(1 / (wa + wb + wc));
        const bool hits = lesser(wa, lesser(wb, wc)) >= rounding;
        radii_[pixel] = std::max(radii_[pixel], static_cast<float>(hits) * length);
      }
    }
  }
  std::ranges::replace(radii_, 0.0F, no_skin);
}

void Skin::bridge_holes() {
  constexpr int margin = 3;
  std::vector<std::uint8_t> seen(radii_.size());
  std::vector<int> hole;
  const auto reach_for = [&](int pixel) {
    if (std::isnan(radii_[pixel]) && std::exchange(seen[pixel], 1) == 0) hole.push_back(pixel);
  };
  for (int start = 0; start < side * side; ++start) {
    hole.clear();
    reach_for(start);
    bool is_enclosed = true;
    for (std::size_t next = 0; next < hole.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      const int row = hole[next] / side, column = hole[next] % side;
      if (std::min(row, column) < margin || std::max(row, column) >= side - margin) {
        is_enclosed = false;
        continue;
      }
      for (const int step : {-side, -1, 1, side}) reach_for(hole[next] + step);
    }
    if (is_enclosed && !hole.empty() && hole.size() <= largest_hole_pixels) bridge(hole);
  }
}

// The spline passes through two rings of skin about the hole, so it leaves the rim with the skin's own slope.
void Skin::bridge(std::span<const int> hole) {
  const int spacing = 2 + static_cast<int>(root(static_cast<double>(hole.size())) / 6);
  std::vector<Point> sites, directions, rim;
  double least = infinity, most = 0;
  for (const int distance : {1, 3}) {
    for (const int pixel : hole) {
      for (const int step : {-side, -1, 1, side}) {
        const int outside = pixel + distance * step;
        if (std::isnan(radii_[pixel + step] + radii_[outside])) continue;
        least = lesser(least, radii_[outside]), most = greater(most, radii_[outside]);
        const Point site = site_of_pixel(outside);
        if (std::ranges::any_of(sites, [&](Point other) { return squared_norm(other - site) < square(spacing); }))
          continue;
        sites.push_back(site);
        directions.push_back(direction_of(site));
        rim.push_back(radii_[outside] * directions.back());
      }
    }
  }
  constexpr double greatest_overshoot = 3;
  try {
    const ThinPlateSpline patch(directions, rim, ThinPlateSpline::Kernel::cubic);
    for (const int pixel : hole) {
      const double radius = norm(patch(direction_of(site_of_pixel(pixel))));
      radii_[pixel] = static_cast<float>(std::clamp(radius, least - greatest_overshoot, most + greatest_overshoot));
      bridged_[pixel] = true;
    }
  } catch (const InputError&) {
    return;  // Only shreds of skin surround it, so it stays a hole
  }
}

}  // namespace facewright::seal
