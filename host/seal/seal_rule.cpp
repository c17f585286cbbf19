#include "host/seal/seal_rule.hpp"

#include <array>

namespace facewright::seal {
namespace {

// The thesis's clearances (5.1.1.1), in mm.
constexpr double beside_nostrils = 25.4, beside_mouth = 31.8, under_chin = 25.4;
// Ours: from the ridge of the nose towards the eye, and from a nostril or the mouth to its delineator.
constexpr double beside_ridge = 13, beside_feature = 3;
/// A face that is shorter than this, as a child's is, has all its clearances in proportion.
constexpr double least_adult_height = 100;

double clearance_scale(const Features& features) {
  return lesser(norm(features.sellion - features.gnathion) / least_adult_height, 1.0);
}

/// The skin at a straight distance from `from`, towards a heading among the sites. Unlike a distance along the skin,
/// that does not grow with noise.
Point walk(const Skin& skin, Point from, Point heading, double distance) {
  constexpr int most_steps = 100;
  const Point start = Skin::site_of(from), origin = skin.at(start);
  double before = 0, reached = 0;
  int steps = 0;
  while (steps < most_steps && !(reached >= distance)) {
    before = std::exchange(reached, norm(skin.at(start + ++steps * heading) - origin));
  }
  return skin.at(start + (steps - (reached - distance) / (reached - before)) * heading);
}

/// A height between the tip of the nose (0) and the mouth (1), or from the tip up to the bridge (-1).
double level(const Features& features, double share) {
  return between(features.nose_tip, share < 0 ? features.sellion : features.mouth_corner, magnitude(share)).x;
}

/// From the bridge down to the bottom, on the right if `side` is 1 and on the left if it is -1.
std::array<Point, 5> waypoints_of_side(const MappedFace& face, Point bottom, double side) {
  const auto& [frame, skin, features, shift, asymmetry] = face;
  const double scale = clearance_scale(features);
  const auto on_side = [&](Point p) { return Point{p.x, side * p.y, p.z}; };
  const Point outwards = {0, side, 0};

  const Point ridge = skin.front(level(features, -0.85), 0);
  const Point by_eye = require_skin(walk(skin, ridge, outwards, scale * beside_ridge), "the side of the nose");
  const Point by_nose =
      require_skin(skin.front(level(features, -0.3), side * (features.nostril.y + scale * 4)), "the cheek");
  const Point by_nostril =
      require_skin(walk(skin, on_side(features.nostril), on_side({0.15, 1, 0}), scale * beside_nostrils), "the cheek");
  Point mouth_site = Skin::site_of(
      require_skin(walk(skin, on_side(features.mouth_corner), outwards, scale * beside_mouth), "the cheek"));
  // Under a wide nose, the line does not turn in before the mouth.
  mouth_site.y = side * greater(side * mouth_site.y, side * Skin::site_of(by_nostril).y);
  const Point by_mouth = require_skin(skin.at(mouth_site), "the cheek");
  // A quarter of an ellipse, a little squared, joins that to the bottom.
  constexpr double fullness = 0.72;
  const Point jaw_site = {between(mouth_site, Skin::site_of(bottom), fullness).x, fullness * mouth_site.y, 0};
  return {by_eye, by_nose, by_nostril, by_mouth, require_skin(skin.at(jaw_site), "the jaw")};
}

}  // namespace

std::vector<Point> waypoints(const MappedFace& face, SealLine line) {
  constexpr double share_of_chin = 0.6;
  const Features& features = face.features;
  const Point bottom =
      line == SealLine::under_chin
          ? require_skin(walk(face.skin, features.gnathion, {-1, 0, 0}, clearance_scale(features) * under_chin),
                         "the line under the chin; --line above-chin needs less")
          : require_skin(face.skin.front(between(features.mouth_corner, features.gnathion, share_of_chin).x, 0),
                         "the chin");
  const auto left = waypoints_of_side(face, bottom, -1), right = waypoints_of_side(face, bottom, 1);
  std::vector<Point> points = {features.sellion};
  points.append_range(left);
  points.push_back(bottom);
  points.insert(points.end(), right.rbegin(), right.rend());
  return points;
}

std::vector<Point> place_anchors(const Features& features) {
  std::vector<Point> anchors = {features.sellion,
                                features.nose_tip,
                                features.gnathion,
                                features.nostril,
                                mirrored(features.nostril),
                                features.mouth_corner,
                                mirrored(features.mouth_corner)};
  // A ring round the head keeps a small change in the nose or mouth from swinging the line's far sides. A longer face
  // is not a wider or a deeper one, so only its height follows the face's.
  constexpr double ring_radius = 90, ring_depth = 55;
  const double scale = clearance_scale(features), height = features.sellion.x - features.gnathion.x;
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      if (x != 0 || y != 0)
        anchors.push_back({x * height, y * scale * ring_radius, features.sellion.z - scale * ring_depth});
    }
  }
  return anchors;
}

std::vector<Point> place_delineators(const MappedFace& face, Point bottom) {
  const Skin& skin = face.skin;
  const Features& features = face.features;
  const double margin = clearance_scale(features) * beside_feature;
  const double mouth = features.mouth_corner.x, nose_side = features.nostril.y + margin;
  // Sites order the midline even under the chin, where heights do not.
  const bool holds_chin = Skin::site_of(bottom).x < Skin::site_of(features.gnathion).x - margin;
  const double lowest = holds_chin ? features.gnathion.x : greater(bottom.x, features.gnathion.x) + margin;
  const auto chin = [&](double share) { return skin.front(mouth + share * (lowest - mouth), 0); };

  std::vector<Point> marks;
  const auto add_row = [&](double x, double y, Point middle) {
    marks.insert(marks.end(), {skin.front(x, y), middle, skin.front(x, -y)});
  };
  add_row(level(features, -0.55), 0.5 * features.nostril.y, skin.front(level(features, -0.72), 0));
  add_row(level(features, 0), nose_side, features.nose_tip);
  add_row(level(features, 0.4), nose_side, skin.front(level(features, 0.65), 0));
  for (const double side : {1, -1}) marks.push_back(skin.front(mouth, side * (features.mouth_corner.y + margin)));
  marks.insert(marks.end(), {chin(holds_chin ? 0.42 : 0.6), chin(holds_chin ? 0.71 : 0.8),
                             holds_chin ? features.gnathion : chin(1)});
  for (const Point mark : marks) require_skin(mark, "the nose, mouth and chin");
  return marks;
}

}  // namespace facewright::seal
