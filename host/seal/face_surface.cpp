#include "host/seal/face_surface.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/geometry/cloud.hpp"
#include "host/geometry/edges.hpp"
#include "host/geometry/mesh_parts.hpp"
#include "host/geometry/welder.hpp"
#include "kernels/math/point.hpp"

namespace facewright {

using namespace kernels;

Point FaceFrame::to_face(Point in_scan) const {
  const Point offset = in_scan - origin;
  return {dot(offset, up), dot(offset, right), dot(offset, out)};
}

Point FaceFrame::to_scan(Point in_face) const { return origin + in_face.x * up + in_face.y * right + in_face.z * out; }

namespace seal {
namespace {

using namespace landmark;

/// An eye's corner may be in a hole, so one landmark may lie further off than most.
constexpr double greatest_landmark_gap = 12, greatest_median_landmark_gap = 5;

FaceFrame frame_of_landmarks(const FaceLandmarks& marks) {
  const Point right = marks[exocanthion_right] - marks[exocanthion_left] + marks[endocanthion_right] -
                      marks[endocanthion_left] + marks[cheilion_right] - marks[cheilion_left];
  const Point up = unit(marks[sellion] - marks[gnathion]);
  return frame_behind(marks[sellion], marks[gnathion], unit(right - dot(right, up) * up));
}

void require_face_layout(FaceLandmarks marks, const FaceFrame& frame) {
  const double height = face_height(marks);
  if (!(height >= least_face_height && height <= greatest_face_height)) {
    throw InputError(describe_impossible_height(height));
  }
  for (Point& mark : marks) mark = frame.to_face(mark);
  const auto require_beyond = [&](Name first, Name second, double Point::* axis, const char* relation) {
    if (marks[first].*axis - marks[second].*axis > 0.05 * height) return;
    throw InputError(fmt::format("{} is not {} {}; are the landmarks mislabelled, or out of order?", label(first),
                                 relation, label(second)));
  };
  for (const auto& [right, left] : {std::pair{exocanthion_right, endocanthion_right},
                                    {endocanthion_right, endocanthion_left},
                                    {endocanthion_left, exocanthion_left},
                                    {cheilion_right, cheilion_left}}) {
    require_beyond(right, left, &Point::y, "to the right of");
  }
  for (const auto& [upper, lower] : {std::pair{sellion, pronasale},
                                     {endocanthion_right, pronasale},
                                     {pronasale, cheilion_right},
                                     {pronasale, cheilion_left},
                                     {cheilion_right, gnathion},
                                     {cheilion_left, gnathion}}) {
    require_beyond(upper, lower, &Point::x, "above");
  }
  if (marks[pronasale].z < (marks[exocanthion_right].z + marks[exocanthion_left].z) / 2) {
    throw InputError(
        "right and left are swapped in the landmarks, or the scan is a mirror image; they are the person's own");
  }
}

struct LandmarkGaps {
  double greatest = infinity, median = infinity;
  Name furthest{};

  bool are_small() const { return greatest < greatest_landmark_gap && median < greatest_median_landmark_gap; }
};

LandmarkGaps summarise_gaps(LandmarkDistances gaps) {
  const auto furthest = static_cast<Name>(std::ranges::max_element(gaps) - gaps.begin());
  std::ranges::sort(gaps);
  return {gaps.back(), gaps[count / 2], furthest};
}

LandmarkDistances distances_from(const Bvh& bvh, const FaceLandmarks& marks) {
  LandmarkDistances gaps{};
  std::ranges::transform(bvh.closest_points(marks), gaps.begin(), &SurfacePoint::distance);
  return gaps;
}

/// The usual slip, if any, that would explain landmarks off their scan.
std::string explain_landmarks_off(const Executor& executor, const Mesh& scan, const FaceLandmarks& marks) {
  const auto would_fit = [&](const Bvh& bvh, double across, double along) {
    FaceLandmarks moved = marks;
    for (Point& p : moved) p = {across * p.x, across * p.y, along * p.z};
    const LandmarkGaps gaps = summarise_gaps(distances_from(bvh, moved));
    return LandmarkGaps{gaps.greatest / along, gaps.median / along}.are_small();
  };
  const Bvh bvh(executor, scan);
  if (would_fit(bvh, -1, 1)) return "; they would fit with x and y negated, as between RAS and LPS";
  for (const double factor : {1e-3, 1 / 25.4, 0.1, 10.0, 25.4, 1e3}) {
    if (would_fit(bvh, factor, factor)) {
      return fmt::format("; they would fit if multiplied by {:.3g}, so the two files differ in units", factor);
    }
  }
  return {};
}

/// The part of a scan within reach of its face, as welded triangles even if it was a cloud.
Mesh front_of(const Mesh& scan, const FaceLandmarks& landmarks) {
  const FaceFrame frame = frame_of_face(landmarks);
  // The frame has yet to be refined, so this takes a little more than the skin will.
  const double reach = 1.1 * face_reach(face_height(landmarks));
  const Mesh front = part_of(scan, [&](std::size_t i) {
    const Point offset = scan.vertices[i] - frame.origin;
    return squared_norm(offset) < square(reach) && dot(offset, frame.out) > 0;
  });
  return scan.triangles.empty() ? surface_of_cloud(front.vertices) : welded(front);
}

}  // namespace

double face_height(const FaceLandmarks& landmarks) { return norm(landmarks[sellion] - landmarks[gnathion]); }

std::string describe_impossible_height(double height) {
  return fmt::format("sellion is {:.4g} mm from gnathion, which is impossible for a face", height);
}

FaceFrame frame_behind(Point sellion, Point gnathion, Point right) {
  constexpr double depth_over_height = 0.55;
  const Point out = unit(cross(sellion - gnathion, right));
  return {between(sellion, gnathion, 0.5) - depth_over_height * norm(sellion - gnathion) * out, cross(right, out),
          right, out};
}

FaceFrame frame_of_face(const FaceLandmarks& landmarks) {
  const FaceFrame frame = frame_of_landmarks(landmarks);
  require_face_layout(landmarks, frame);
  return frame;
}

Mesh surface_of_cloud(std::span<const Point> cloud) {
  constexpr double spacing = 1, longest_edge = 14;
  return triangulate_cloud(cloud, spacing, longest_edge);
}

double require_on_scan(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks,
                       const std::optional<LandmarkDistances>& distances) {
  std::string fault = "the landmarks lie far off the scan";
  if (distances) {
    const LandmarkGaps gaps = summarise_gaps(*distances);
    if (gaps.are_small()) return gaps.greatest;
    fault = fmt::format("the landmarks lie off the scan, {} by {:.0f} mm", label(gaps.furthest), gaps.greatest);
  }
  throw InputError(fault + explain_landmarks_off(executor, scan, landmarks));
}

FaceSurface extract_face(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks) {
  validate(scan);
  const Mesh front = front_of(scan, landmarks);
  const std::vector<bool> spikes = find_spikes(front);
  Mesh mesh = part_of(front, [&](std::size_t i) { return !spikes[i]; });
  if (mesh.triangles.empty()) require_on_scan(executor, scan, landmarks, std::nullopt);
  Bvh bvh(executor, mesh);
  const double gap = require_on_scan(executor, scan, landmarks, distances_from(bvh, landmarks));
  return {frame_of_face(landmarks), std::move(mesh), std::move(bvh), std::count(spikes.begin(), spikes.end(), true),
          gap};
}

}  // namespace seal
}  // namespace facewright
