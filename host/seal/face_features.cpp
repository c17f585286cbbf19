#include "host/seal/face_features.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"

namespace facewright::seal {
namespace {

// ---- The plane of symmetry ------------------------------------------------------------------------------------

/// The plane y = offset + tilt · x + turn · z.
struct MirrorPlane {
  double offset = 0, tilt = 0, turn = 0;
  double mean_gap = 0;

  Point normal() const { return unit({-tilt, 1, -turn}); }
  Point projected(Point p) const { return p - dot(p - Point{0, offset, 0}, normal()) * normal(); }
};

/// Gauss-Newton steps lay the mirror image of the nose, mouth and cheeks on the skin. Cauchy's weights discount eyes,
/// hair and scars.
MirrorPlane fit_mirror_plane(const Skin& skin, int steps) {
  constexpr int half_height = 60, half_width = 54, spacing = 6;
  constexpr double usual_gap = 2;
  MirrorPlane plane;
  for (int step = 0; step < steps; ++step) {
    Scatter normal_matrix;
    Point gradient{};
    double gaps = 0, weights = 0;
    for (int x = -half_height; x <= half_height; x += spacing) {
      for (int y = -half_width + spacing / 2; y <= half_width; y += spacing) {
        const double window = 1 - square(1.0 * x / half_height) - square(1.0 * y / half_width);
        if (window <= 0) continue;
        const Point p = skin.at({1.0 * x, 1.0 * y, 0});
        const Point image = between(p, plane.projected(p), 2), site = Skin::site_of(image), n = skin.normal(site);
        const double gap = dot(image - skin.at(site), n);
        if (!is_finite(gap)) continue;
        const Point slope = 2 * Point{n.y, p.x * n.y + p.y * n.x, p.z * n.y + p.y * n.z};
        const double weight = window / (1 + square(gap / usual_gap));
        normal_matrix.add(slope, weight);
        gradient = gradient + weight * gap * slope;
        gaps += window * magnitude(gap), weights += window;
      }
    }
    const auto [minor, middle, major] = eigen_axes(normal_matrix);
    if (!(minor.eigenvalue > 0)) throw InputError("the scan covers too little of the face");
    Point change{};
    for (const Axis& axis : {minor, middle, major})
      change = change - dot(gradient, axis.direction) / axis.eigenvalue * axis.direction;
    plane = {plane.offset + change.x, plane.tilt + change.y, plane.turn + change.z, gaps / weights};
  }
  return plane;
}

// ---- Features -------------------------------------------------------------------------------------------------

/// Moves a site to the summit of score(site), which is in mm. It takes a mean that is weighted towards high scores and
/// towards the site, so noise cannot make it jump, and on a plateau it stays put. A `spread` of 0 holds that axis.
template <class Score>
Point climb(Point site, Point spread, const Score& score) {
  constexpr double softness = 0.35, spreads = 2.5;
  constexpr int climbs = 4;
  const int rows = static_cast<int>(spreads * spread.x), columns = static_cast<int>(spreads * spread.y);
  struct Sample {
    Point site;
    double score;
  };
  std::vector<Sample> samples;
  double highest = -infinity;
  for (int x = -rows; x <= rows; ++x) {
    for (int y = -columns; y <= columns; ++y) {
      const Point near = site + Point{1.0 * x, 1.0 * y, 0};
      if (const double value = score(near); is_finite(value))
        samples.push_back({near, value}), highest = greater(highest, value);
    }
  }
  for (int round = 0; round < climbs; ++round) {
    Point total{};
    double weights = 0;
    for (const auto& [near, value] : samples) {
      const double remoteness =
          square((near.x - site.x) / greater(spread.x, 1.0)) + square((near.y - site.y) / greater(spread.y, 1.0));
      const double weight = std::exp((value - highest) / softness - remoteness / 2);
      total = total + weight * near, weights += weight;
    }
    site = (1 / weights) * total;
  }
  return site;
}

/// The mean of the skin at a site and, mirrored, at its twin on the left.
Point both_sides(const Skin& skin, Point site) {
  return between(skin.at(site), mirrored(skin.at(mirrored(site))), 0.5);
}

/// The profile, as the mean of a strip so that noise counts for less.
Point profile_at(const Skin& skin, double x) { return both_sides(skin, {x, 1, 0}); }

/// Climbs the profile from `near`, by a score of a site's x.
template <class Score>
Point climb_profile(const Skin& skin, Point near, const Score& score) {
  constexpr double spread = 7;
  return skin.at(climb(Skin::site_of({near.x, 0, near.z}), {spread, 0, 0}, [&](Point site) { return score(site.x); }));
}

/// Where the profile stands out furthest in a direction.
Point find_summit(const Skin& skin, Point near, Point towards) {
  return climb_profile(skin, near, [&](double x) { return dot(profile_at(skin, x), unit(towards)); });
}

/// Where it lies deepest under its own chord. No one direction would do, since some brows slope back as noses do.
Point find_sellion(const Skin& skin, Point near) {
  constexpr double half_chord = 9;
  return climb_profile(skin, near, [&](double x) {
    const Point below = profile_at(skin, x - half_chord), above = profile_at(skin, x + half_chord);
    return cross(unit(above - below), profile_at(skin, x) - below).y;
  });
}

/// The deepest part of the crease, under a plane that slopes as the nose and the cheek do between them.
Point find_nostril(const Skin& skin, Point nose_tip, Point mouth_corner, double height) {
  constexpr double slope = 0.5, spread = 5;
  const Point usual = {between(nose_tip, mouth_corner, 0.18).x, 0.165 * height, mouth_corner.z};
  const Point site = climb(Skin::site_of(usual), {0, spread, 0}, [&](Point each) {
    const Point p = (1.0 / 3) * (both_sides(skin, each) + both_sides(skin, each + Point{2, 0, 0}) +
                                 both_sides(skin, each - Point{2, 0, 0}));
    return -p.z - slope * p.y;
  });
  return require_skin(both_sides(skin, site), "the sides of the nose");
}

/// Just inside each corner is a pit, where the arch of the lips meets the cheek and the groove between them ends.
Point find_mouth_corner(const Skin& skin, Point near) {
  constexpr double spread = 3.5, deepest_groove = 0.6, deepest_slit = 0.5;
  constexpr Point from_pit = {1.5, 3.3, 0}, across_groove = {5, 0, 0}, along_groove = {0, 9, 0}, beside = {2, 0, 0};
  // A hole on one side, or the slit between parted lips, would seem a deeper pit than the true one.
  const auto outer = [&](Point site) { return std::fmax(skin.radius(site), skin.radius(mirrored(site))); };
  const auto radius = [&](Point site) {
    return std::fmax(outer(site), lesser(outer(site - beside), outer(site + beside)) - deepest_slit);
  };
  const auto hollow = [&](Point site, Point step) {
    return (radius(site - step) + radius(site + step)) / 2 - radius(site);
  };
  const Point pit = climb(Skin::site_of(near) - from_pit, {spread, spread, 0}, [&](Point site) {
    double depth = lesser(hollow(site, across_groove), deepest_groove);
    for (const Point row : {site - beside, site, site + beside}) depth += hollow(row, along_groove) / 3;
    return depth;
  });
  return both_sides(skin, pit + from_pit);
}

/// A face may lack a feature, as when its chin runs straight into its neck. The landmark then stands.
Point or_landmark(const Skin& skin, Point found, Point landmark, std::string_view name) {
  constexpr double furthest = 16;
  const bool is_near = norm(Skin::site_of(found) - Skin::site_of(landmark)) < furthest;
  return require_skin(is_near ? found : skin.over(landmark), name);
}

void find_profile(const Skin& skin, const Features& given, Features& features) {
  const auto settle = [&](Point Features::* feature, Point found, std::string_view name) {
    features.*feature = or_landmark(skin, found, {(given.*feature).x, 0, (given.*feature).z}, name);
  };
  settle(&Features::sellion, find_sellion(skin, features.sellion), "the bridge of the nose");
  settle(&Features::nose_tip, find_summit(skin, features.nose_tip, {0, 0, 1}), "the tip of the nose");
  settle(&Features::gnathion, find_summit(skin, features.gnathion, {-1, 0, 1}), "the chin");
}

Features features_of(const FaceLandmarks& marks, const FaceFrame& frame) {
  const auto mark = [&](landmark::Name name) { return frame.to_face(marks[name]); };
  return {.sellion = mark(landmark::sellion),
          .nose_tip = mark(landmark::pronasale),
          .gnathion = mark(landmark::gnathion),
          .mouth_corner = between(mark(landmark::cheilion_right), mirrored(mark(landmark::cheilion_left)), 0.5)};
}

}  // namespace

Point require_skin(Point point, std::string_view where) {
  if (!is_found(point)) throw InputError(fmt::format("the scan does not cover {}", where));
  return point;
}

// The landmarks give a rough frame, in which the skin gives a true one. The skin is then mapped again from there.
MappedFace map_face(const FaceSurface& surface, const FaceLandmarks& landmarks) {
  const FaceFrame& rough = surface.frame;
  const Skin rough_skin(surface.mesh, rough, face_reach(face_height(landmarks)));
  const MirrorPlane plane = fit_mirror_plane(rough_skin, 6);
  Features first = features_of(landmarks, rough);
  find_profile(rough_skin, Features(first), first);
  const auto on_plane = [&](Point p) { return rough.to_scan(plane.projected(p)); };
  const FaceFrame frame =
      frame_behind(on_plane(first.sellion), on_plane(first.gnathion), rough.to_scan(plane.normal()) - rough.origin);

  const double height = norm(first.sellion - first.gnathion);
  const Features given = features_of(landmarks, frame);
  MappedFace face{frame, Skin(surface.mesh, frame, face_reach(height)), given, 0, plane.mean_gap};
  Features& features = face.features;
  for (const auto feature : {&Features::sellion, &Features::nose_tip, &Features::gnathion}) {
    features.*feature = frame.to_face(on_plane(first.*feature));
  }
  find_profile(face.skin, given, features);
  features.mouth_corner = or_landmark(face.skin, find_mouth_corner(face.skin, given.mouth_corner), given.mouth_corner,
                                      "the corners of the mouth");
  features.nostril = find_nostril(face.skin, features.nose_tip, features.mouth_corner, height);
  for (const auto feature : {&Features::sellion, &Features::nose_tip, &Features::gnathion, &Features::mouth_corner}) {
    face.landmark_shift = greater(face.landmark_shift, norm(features.*feature - given.*feature));
  }
  return face;
}

}  // namespace facewright::seal
