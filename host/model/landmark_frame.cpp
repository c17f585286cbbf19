#include "host/model/landmark_frame.hpp"

#include "host/seal/face_surface.hpp"
#include "kernels/math/deviation.hpp"

namespace facewright::model {
namespace {

using namespace kernels;

FaceLandmarks upright(FaceLandmarks landmarks) {
  const FaceFrame frame = seal::frame_of_face(landmarks);
  const Point centre = centroid(Serial(), landmarks.data(), landmark::count);
  for (Point& point : landmarks) {
    const Point offset = point - centre;
    point = {-dot(offset, frame.right), dot(offset, frame.up), dot(offset, frame.out)};
  }
  return landmarks;
}

}  // namespace

FaceLandmarks mean_landmarks(std::span<const FaceLandmarks> everyones) {
  constexpr int max_rounds = 50;
  constexpr double settled = 1e-10;
  FaceLandmarks mean = upright(everyones[0]);
  for (int round = 0; round < max_rounds; ++round) {
    FaceLandmarks total{};
    for (FaceLandmarks own : everyones) {
      DensePose pose{};
      find_deviations(Serial(), {own.data(), 1, landmark::count, mean.data(), &pose}, 0);
      for (int k = 0; k < landmark::count; ++k) total[k] = total[k] + own[k];
    }
    double moved = 0;
    for (int k = 0; k < landmark::count; ++k) {
      const Point step = (1.0 / static_cast<double>(everyones.size())) * total[k];
      mean[k] = mean[k] + step;
      moved = greater(moved, norm(step));
    }
    if (moved < settled) break;
  }
  return upright(mean);
}

FaceLandmarks with_bridge_moved(FaceLandmarks landmarks, bool to_nasion) {
  constexpr double ratio = 1 + 10 / seal::usual_face_height;  // Nasion lies about 10 mm higher
  Point& bridge = landmarks[landmark::sellion];
  bridge = between(landmarks[landmark::gnathion], bridge, to_nasion ? ratio : 1 / ratio);
  return landmarks;
}

double landmark_shift(FaceLandmarks own, const FaceLandmarks& mean) {
  const auto size_of = [](const FaceLandmarks& points) {
    const Point centre = centroid(Serial(), points.data(), landmark::count);
    double squares = 0;
    for (const Point point : points) squares += squared_norm(point - centre);
    return root(squares);
  };
  const double scale = size_of(mean) / size_of(own);
  for (Point& point : own) point = scale * point;
  DensePose pose{};
  find_deviations(Serial(), {own.data(), 1, landmark::count, mean.data(), &pose}, 0);
  return norm(std::ranges::max(own, {}, [](Point deviation) { return norm(deviation); }));
}

bool is_central(const FaceLandmarks& mean, Point point) {
  using namespace landmark;
  const double height = seal::face_height(mean);
  const double top = mean[sellion].y + 0.2 * height, bottom = mean[gnathion].y;
  const double half_width = 0.6 * (mean[exocanthion_left].x - mean[exocanthion_right].x);
  const double back = (mean[exocanthion_left].z + mean[exocanthion_right].z) / 2 - 0.1 * height;
  return point.z > back && square(point.x / half_width) + square((2 * point.y - top - bottom) / (top - bottom)) < 1;
}

}  // namespace facewright::model
