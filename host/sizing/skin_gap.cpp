#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "facewright/assignment.hpp"
#include "host/geometry/shapes.hpp"
#include "host/seal/face_surface.hpp"
#include "host/seal/prepared_face.hpp"
#include "kernels/math/point.hpp"

namespace facewright {
namespace {

using namespace kernels;

/// The prototype's seal line where it has least mismatch, on the scan's axes.
std::vector<Point> laid_on_line(const Executor& executor, const SealArea& drawn, const SealArea& prototype,
                                const PreparationOptions& preparation) {
  constexpr int seated_points = 2 * fit_points;
  const PreparedFace face = prepare_face(executor, drawn, preparation, fit_points);
  std::vector<Point> shape = resampled(prototype.seal, fit_points);
  shape.append_range(resampled(prototype.seal, seated_points));
  Buffer<Point> aligned = upload(executor, shape);
  auto* const coordinates = reinterpret_cast<double*>(aligned.data());
  Targets(executor, face.curve.seal).align(coordinates, 1, 3 * aligned.size(), coordinates);

  const Point centre = centroid(Serial(), face.curve.seal.data(), fit_points);
  std::vector<Point> line;
  for (const Point point : download(executor, aligned.view().slice(fit_points, seated_points)))
    line.push_back(face.to_traced(point + centre));
  return line;
}

struct Contact {
  Point point, normal;
  double gap;
};

std::vector<Contact> find_contacts(const seal::FaceSurface& surface, const OpenEdges& rims,
                                   std::span<const Point> line) {
  const Array<SurfacePoint> closest = surface.bvh.closest_points(line);
  const Array<Point>& vertices = surface.mesh.vertices;
  std::vector<Contact> contacts;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (closest[i].triangle < 0 || rims.hold(closest[i])) continue;
    const auto [a, b, c] = surface.mesh.triangles[closest[i].triangle];
    const Point across = cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
    if (squared_norm(across) == 0) continue;
    // Scans are wound either way, but the skin faces away from the middle of the head.
    const Point normal = facing(unit(across), closest[i].point - surface.frame.origin);
    contacts.push_back({line[i], normal, std::copysign(closest[i].distance, dot(line[i] - closest[i].point, normal))});
  }
  return contacts;
}

SkinGap measure_gap(std::span<const Contact> contacts) {
  double squares = 0;
  for (const Contact& contact : contacts) squares += square(contact.gap);
  const auto [deepest, widest] = std::ranges::minmax(contacts, {}, &Contact::gap);
  return {std::sqrt(squares / static_cast<double>(contacts.size())), widest.gap, deepest.gap};
}

/// One Gauss-Newton step. It is damped, since the skin hardly resists some ways of sliding.
void press_onto_skin(std::span<const Contact> contacts, std::vector<Point>& line) {
  using Motion = Eigen::Matrix<double, 6, 1>;
  constexpr double lever = 50, damping = 0.01;
  const Point centre = centroid(Serial(), line.data(), static_cast<int>(line.size()));
  Eigen::Matrix<double, 6, 6> stiffness = Motion::Constant(damping * static_cast<double>(contacts.size())).asDiagonal();
  Motion force = Motion::Zero();
  for (const auto& [point, normal, gap] : contacts) {
    const Point moment = (1 / lever) * cross(point - centre, normal);
    const Motion slope(normal.x, normal.y, normal.z, moment.x, moment.y, moment.z);
    stiffness += slope * slope.transpose();
    force -= gap * slope;
  }
  const Motion motion = stiffness.llt().solve(force);
  // Cayley's form keeps the seal rigid, however large the turn.
  const Point shift{motion[0], motion[1], motion[2]},
      half_turn = (0.5 / lever) * Point{motion[3], motion[4], motion[5]};
  for (Point& point : line) {
    const Point swing = cross(half_turn, point - centre);
    point = point + shift + (2 / (1 + squared_norm(half_turn))) * (swing + cross(half_turn, swing));
  }
}

}  // namespace

SkinGap skin_gap(const Executor& executor, const Mesh& scan, const FaceLandmarks& landmarks, const SealArea& drawn,
                 const SealArea& prototype, const PreparationOptions& preparation) {
  constexpr int most_steps = 30;
  constexpr double settled = 1e-3;
  const seal::FaceSurface surface = seal::extract_face(executor, scan, landmarks);
  const OpenEdges rims(surface.mesh);
  std::vector<Point> line = laid_on_line(executor, drawn, prototype, preparation);
  SkinGap best{NAN, NAN, NAN};
  for (int step = 0; step < most_steps; ++step) {
    const std::vector<Contact> contacts = find_contacts(surface, rims, line);
    if (2 * contacts.size() < line.size()) break;
    const SkinGap gap = measure_gap(contacts);
    if (step > 0 && gap.rms > best.rms - settled) break;
    best = gap;
    press_onto_skin(contacts, line);
  }
  return best;
}

}  // namespace facewright
