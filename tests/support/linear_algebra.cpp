#include "tests/support/linear_algebra.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <Eigen/LU>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

namespace facewright::test {
namespace {

Eigen::Matrix3Xd as_columns(std::span<const Point> points) {
  Eigen::Matrix3Xd columns(3, points.size());
  for (Index i = 0; i < columns.cols(); ++i) columns.col(i) << points[i].x, points[i].y, points[i].z;
  return columns;
}

}  // namespace

Matrix literal_energy(std::span<const Point> points, double sill, Ranges ranges) {
  using Precise = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;
  const Index n = std::ssize(points);
  Precise system = Precise::Zero(n + 3, n + 3);
  for (Index i = 0; i < n; ++i) {
    const long double x = points[i].x, y = points[i].y;
    for (Index j = 0; j < n; ++j) {
      const long double h = std::hypot((x - points[j].x) / ranges.x, (y - points[j].y) / ranges.y);
      system(i, j) = h < 1 ? sill * (1.5L * h - 0.5L * h * h * h) : sill;
    }
    system(i, n) = system(n, i) = 1;
    system(i, n + 1) = system(n + 1, i) = x;
    system(i, n + 2) = system(n + 2, i) = y;
  }
  const Precise inverse = system.fullPivLu().inverse();
  Matrix energy(n, n);
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j < n; ++j) energy(i, j) = static_cast<double>(inverse(i, j));
  }
  return energy;
}

std::vector<double> trend_residuals(std::span<const Point> points) {
  const Index n = std::ssize(points);
  Eigen::MatrixXd design(n, 6);
  Eigen::VectorXd heights(n);
  for (Index i = 0; i < n; ++i) {
    const auto [x, y, z] = points[i];
    design.row(i) << 1, x, y, x * x, y * y, x * y;
    heights[i] = z;
  }
  const Eigen::VectorXd coefficients = design.colPivHouseholderQr().solve(heights);
  std::vector<double> residuals(n);
  for (Index i = 0; i < n; ++i) residuals[i] = heights[i] - design.row(i).dot(coefficients);
  return residuals;
}

std::vector<double> centre_columns(Matrix& table) {
  std::vector<double> mean(table.columns);
  for (Index j = 0; j < table.columns; ++j) {
    for (Index i = 0; i < table.rows; ++i) mean[j] += table(i, j) / static_cast<double>(table.rows);
    for (Index i = 0; i < table.rows; ++i) table(i, j) -= mean[j];
  }
  return mean;
}

Matrix covariance(const Matrix& deviations) {
  Matrix products(deviations.columns, deviations.columns);
  std::ranges::fill(products.values, 0);
  for (Index i = 0; i < deviations.rows; ++i) {
    for (Index j = 0; j < products.rows; ++j) {
      const double share = deviations(i, j) / static_cast<double>(deviations.rows - 1);
      for (Index k = 0; k < products.columns; ++k) products(j, k) += share * deviations(i, k);
    }
  }
  return products;
}

Decomposition decompose(const Matrix& symmetric) {
  const Index n = symmetric.rows;
  const Eigen::MatrixXd dense = Eigen::Map<const Eigen::MatrixXd>(symmetric.values.data(), n, n);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(dense);
  Decomposition result{std::vector<double>(n), {n, n}};
  for (Index k = 0; k < n; ++k) {
    const Index place = dense.trace() < 0 ? k : n - 1 - k;
    result.values[k] = solver.eigenvalues()[place];
    for (Index j = 0; j < n; ++j) result.vectors(k, j) = solver.eigenvectors()(j, place);
  }
  return result;
}

std::vector<Point> umeyama_aligned(std::span<const Point> shape, std::span<const Point> target) {
  const Eigen::Matrix4d motion = Eigen::umeyama(as_columns(shape.first(target.size())), as_columns(target), false);
  std::vector<Point> aligned;
  for (const Point& point : shape) {
    const Eigen::Vector4d moved = motion * Eigen::Vector4d(point.x, point.y, point.z, 1);
    aligned.push_back({moved[0], moved[1], moved[2]});
  }
  return aligned;
}

}  // namespace facewright::test
