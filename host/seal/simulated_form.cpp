#include "host/seal/simulated_form.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "datasets/thesis_faces.hpp"
#include "facewright/preparation.hpp"

namespace facewright::simulated {
namespace {

using Eigen::Vector3d;

constexpr int outline_points = 192;
constexpr double mean_length = 122;
constexpr double mean_width = 105;
constexpr double share_of_face_1918 = 0.35;
constexpr double blend_deviation = 0.2;

/// Each delineator's twin on the other side. Those on the midline are their own.
constexpr std::array<int, standard_delineators> twins = {2, 1, 0, 5, 4, 3, 8, 7, 6, 10, 9, 11, 12, 13};

/// Falls smoothly from 1 at (x, 0) on the midline, over about `reach` mm.
double near(const Vector3d& point, double x, double reach) {
  return std::exp(-(point.head<2>() - Eigen::Vector2d(x, 0)).squaredNorm() / (reach * reach));
}

/// How far one standard deviation of each trait moves a point. The first three give lengths and widths about the
/// 6% and 5% by which adults differ; the rest are chosen to look right.
constexpr std::array<Vector3d (*)(const Vector3d&), 15> traits = {
    [](const Vector3d& p) -> Vector3d { return 0.04 * p; },                                 // Size
    [](const Vector3d& p) -> Vector3d { return {0.045 * p.x(), 0, 0}; },                    // Length
    [](const Vector3d& p) -> Vector3d { return {0, 0.03 * p.y(), 0}; },                     // Width
    [](const Vector3d& p) -> Vector3d { return {0, 0, 3.0 * near(p, 30, 16)}; },            // Nose's projection
    [](const Vector3d& p) -> Vector3d { return {0, 0.09 * p.y() * near(p, 38, 32), 0}; },   // Nose's width
    [](const Vector3d& p) -> Vector3d { return {2.0 * near(p, 15, 35), 0, 0}; },            // Nose's length
    [](const Vector3d& p) -> Vector3d { return {0, 0, 1.8 * near(p, 60, 16)}; },            // Bridge's height
    [](const Vector3d& p) -> Vector3d { return {0, 0, 2.2 * near(p, -10, 26)}; },           // Lips' projection
    [](const Vector3d& p) -> Vector3d { return {0, 0, 3.0 * near(p, -58, 28)}; },           // Chin's projection
    [](const Vector3d& p) -> Vector3d { return {0, 0.11 * p.y() * near(p, -55, 55), 0}; },  // Jaw's width
    [](const Vector3d& p) -> Vector3d { return {0, 0, 8e-4 * p.y() * p.y()}; },             // Cheeks' fullness
    [](const Vector3d& p) -> Vector3d { return {8e-4 * p.y() * p.y(), 0, 0}; },             // Cheeks' height
    [](const Vector3d& p) -> Vector3d { return {0.012 * p.y(), 0, 0}; },                    // One cheek higher
    [](const Vector3d& p) -> Vector3d { return {0, 2e-4 * p.x() * p.x(), 0}; },             // A bent midline
    [](const Vector3d& p) -> Vector3d { return {0, 0, 3e-4 * p.x() * p.y()}; },             // A twist
};

Points as_columns(const std::vector<Point>& points) {
  Points columns(3, std::ssize(points));
  for (Index column = 0; const auto& [x, y, z] : points) columns.col(column++) << x, y, z;
  return columns;
}

/// Even steps along a sparsed seal line, with the corners that sparsing left rounded off.
Points outline(const Loop& seal) {
  constexpr int half_window = 3;
  Points points = Points::Zero(3, outline_points);
  for (int step = 0; step < outline_points; ++step) {
    for (int offset = -half_window; offset <= half_window; ++offset) {
      points.col(step) += seal.at((step + 0.5 * offset) / outline_points);
    }
  }
  return points / (2 * half_window + 1);
}

/// The mean of a form and its mirror image, lest every person inherit the same lopsidedness.
Points symmetrical(const Points& form) {
  Points mirrored(3, form.cols());
  for (int step = 0; step < outline_points; ++step) {
    mirrored.col(step) = form.col((outline_points - step) % outline_points);
  }
  for (int column = outline_points; const int twin : twins) mirrored.col(column++) = form.col(outline_points + twin);
  mirrored.row(1) *= -1;
  return (form + mirrored) / 2;
}

/// A published face as an outline and then its delineators: symmetrical, centred, and of mean length and width.
Points ancestor(const SealArea& face, const Vector3d& axis_signs) {
  Points form(3, outline_points + standard_delineators);
  form << outline(Loop(as_columns(face.seal))), as_columns(face.delineators);
  form = symmetrical(axis_signs.asDiagonal() * form);
  // Beside the upper nose the delineators all but touch the line, where a tremor would put them outside it.
  for (const int beside_nose : {0, 2}) form(1, outline_points + beside_nose) *= 0.75;
  const Vector3d low = form.leftCols(outline_points).rowwise().minCoeff();
  const Vector3d high = form.leftCols(outline_points).rowwise().maxCoeff();
  const Vector3d scales(mean_length / (high - low).x(), mean_width / (high - low).y(), 1);
  return scales.asDiagonal() * (form.colwise() - (low + high) / 2);
}

struct FormModel {
  Points mean;
  std::vector<Points> modes;
};

FormModel build_model() {
  const Points first = ancestor(datasets::face_0002(), {1, -1, -1});  // Published nose-down
  const Points second = ancestor(datasets::face_1918(), {1, -1, 1});  // Published as a mirror image
  FormModel model{.mean = first + share_of_face_1918 * (second - first), .modes = {blend_deviation * (second - first)}};
  for (const auto trait : traits) {
    Points& mode = model.modes.emplace_back(3, model.mean.cols());
    for (Index column = 0; column < mode.cols(); ++column) mode.col(column) = trait(model.mean.col(column));
  }
  return model;
}

}  // namespace

Loop::Loop(Points corners) : corners_(std::move(corners)), distances_(corners_.cols() + 1) {
  for (Index corner = 0; corner < corners_.cols(); ++corner) {
    const Vector3d side = corners_.col((corner + 1) % corners_.cols()) - corners_.col(corner);
    distances_[corner + 1] = distances_[corner] + side.norm();
  }
}

Vector3d Loop::at(double share) const {
  const double distance = (share - std::floor(share)) * length();
  const Index end = std::upper_bound(distances_.begin(), distances_.end() - 1, distance) - distances_.begin();
  const double along = (distance - distances_[end - 1]) / (distances_[end] - distances_[end - 1]);
  return (1 - along) * corners_.col(end - 1) + along * corners_.col(end % corners_.cols());
}

Form draw_form(kernels::Random random, double spread) {
  static const FormModel model = build_model();
  Points form = model.mean;
  for (const Points& mode : model.modes) form += spread * bell(random) * mode;
  return {.seal = Loop(form.leftCols(outline_points)), .delineators = form.rightCols(standard_delineators)};
}

}  // namespace facewright::simulated
