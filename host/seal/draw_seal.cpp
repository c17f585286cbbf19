#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "facewright/error.hpp"
#include "facewright/preparation.hpp"
#include "facewright/seal.hpp"
#include "host/geometry/shapes.hpp"
#include "host/geometry/thin_plate_spline.hpp"
#include "host/seal/seal_quality.hpp"
#include "host/seal/seal_rule.hpp"
#include "kernels/math/loop.hpp"

namespace facewright {
namespace seal {
namespace {

/// Steps of about 1 mm.
constexpr int fine_points = 2 * drawn_seal_points;

std::vector<Point> sites_of(std::vector<Point> points) {
  for (Point& point : points) point = Skin::site_of(point);
  return points;
}

std::vector<Point> averaged(std::vector<Point> line, int passes) {
  std::vector<Point> spare(line.size());
  for (int pass = 0; pass < passes; ++pass, line.swap(spare)) {
    average_neighbours(Serial(), {line.data(), static_cast<int>(line.size())}, spare.data());
  }
  return line;
}

/// Averaging cuts corners, so what it took away is averaged in turn and given back (Tukey's twicing).
std::vector<Point> smoothed(const std::vector<Point>& line, int passes) {
  std::vector<Point> once = averaged(line, passes);
  const std::vector<Point> twice = averaged(once, passes);
  for (std::size_t i = 0; i < once.size(); ++i) once[i] = 2 * once[i] - twice[i];
  return once;
}

/// A fine, closed line through the points, in the plane of sites.
std::vector<Point> course_through(const std::vector<Point>& points) {
  return resampled(subdivided(sites_of(points), 1 + 2 * fine_points / static_cast<int>(points.size())), fine_points);
}

/// Throws InputError if the line would leave the scan, or come close to its edge.
std::vector<Point> lay_on_skin(const MappedFace& face, std::vector<Point> course) {
  constexpr double margin = 1.5;
  constexpr int smoothing_passes = 4;
  for (Point& site : course) {
    for (const Point offset : {Point{}, {margin, 0, 0}, {-margin, 0, 0}, {0, margin, 0}, {0, -margin, 0}}) {
      if (is_finite(face.skin.radius(site + offset))) continue;
      throw InputError(fmt::format("the scan does not cover the line, which would meet an open edge {}",
                                   describe_place(face.features, site)));
    }
    site = face.skin.at(site);
  }
  return resampled(smoothed(resampled(std::move(course), fine_points), smoothing_passes), drawn_seal_points);
}

std::vector<Point> carried(const SealTemplate& drawn, const MappedFace& face) {
  const ThinPlateSpline warp(drawn.anchors, place_anchors(face.features));
  std::vector<Point> line = drawn.line;
  for (Point& point : line) point = warp(point);
  return line;
}

/// The point below the mouth that is nearest to the midline.
Point bottom_of(const std::vector<Point>& line, const Features& features) {
  const auto is_low = [&](Point p) { return p.x < features.mouth_corner.x; };
  return std::ranges::min(line, {}, [&](Point p) { return is_low(p) ? magnitude(p.y) : infinity; });
}

/// How many times a closed line of sites goes clockwise round a site, as seen facing the person.
long turns_round(std::span<const Point> course, Point site) {
  double angle = 0;
  for (std::size_t i = 0; i < course.size(); ++i) {
    const Point from = course[i] - site, to = course[(i + 1) % course.size()] - site;
    angle -= std::atan2(cross(from, to).z, dot(from, to));
  }
  return std::lround(angle / (2 * std::numbers::pi));
}

/// Without repeats, which a spline cannot pass through.
std::vector<Point> template_points(const FaceSurface& surface, const FaceFrame& frame, std::span<const Point> line) {
  constexpr double greatest_gap = 6, same_place = 0.5;
  constexpr Index least_points = 6;
  if (std::ssize(line) > max_seal_points) throw InputError(fmt::format("the line has over {} points", max_seal_points));
  const Array<SurfacePoint> closest = surface.bvh.closest_points(line);
  std::vector<Point> points;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (!(closest[i].distance < greatest_gap)) {
      throw InputError(fmt::format("point {} of the line is {:.0f} mm off the face", i + 1, closest[i].distance));
    }
    const Point point = frame.to_face(line[i]);
    if (points.empty() || norm(point - points.back()) > same_place) points.push_back(point);
  }
  if (points.size() > 1 && norm(points.front() - points.back()) <= same_place) points.pop_back();
  if (std::ssize(points) < least_points)
    throw InputError(fmt::format("the line needs at least {} points", least_points));
  return points;
}

}  // namespace
}  // namespace seal

SealDrawing draw_seal(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                      const SealOptions& options) {
  using namespace seal;
  FaceSurface surface = extract_face(executor, scan, landmarks);
  const MappedFace face = map_face(surface, landmarks);
  // A spline through a few waypoints changes its bend abruptly at each, which this eases.
  constexpr int easing_passes = 24;
  const std::vector<Point> line =
      lay_on_skin(face, options.seal_template ? sites_of(carried(*options.seal_template, face))
                                              : smoothed(course_through(waypoints(face, options.line)), easing_passes));

  SealDrawing drawing{{line, place_delineators(face, bottom_of(line, face.features))},
                      judge_line(surface, face, line),
                      face.frame,
                      std::move(surface.mesh)};
  for (Point& point : drawing.area.seal) point = face.frame.to_scan(point);
  for (Point& point : drawing.area.delineators) point = face.frame.to_scan(point);
  return drawing;
}

SealTemplate make_seal_template(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                                std::span<const Point> line) {
  using namespace seal;
  const FaceSurface surface = extract_face(executor, scan, landmarks);
  const MappedFace face = map_face(surface, landmarks);
  const Features& features = face.features;

  std::vector<Point> course = course_through(template_points(surface, face.frame, line));
  if (turns_round(course, Skin::site_of(features.nose_tip)) < 0) std::ranges::reverse(course);
  for (const Point inside : {features.nose_tip, features.mouth_corner, mirrored(features.mouth_corner)}) {
    if (turns_round(course, Skin::site_of(inside)) != 1)
      throw InputError("the line must go once round the nose and the mouth");
  }
  const auto from_bridge = [&](Point p) {
    return p.x > Skin::site_of(features.nose_tip).x ? magnitude(p.y) : infinity;
  };
  std::rotate(course.begin(), std::ranges::min_element(course, {}, from_bridge), course.end());

  return {resampled(subdivided(lay_on_skin(face, course), 2), fine_points), place_anchors(features)};
}

std::string_view name(SealLine line) { return line == SealLine::under_chin ? "under-chin" : "above-chin"; }

}  // namespace facewright
