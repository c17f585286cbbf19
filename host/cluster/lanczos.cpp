#include "host/cluster/lanczos.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "facewright/buffer.hpp"
#include "facewright/error.hpp"
#include "kernels/core/backend.hpp"
#include "kernels/math/random.hpp"

namespace facewright {
namespace {

// Of a residual, against the last wanted eigenvalue. The eigenvalues are then good to its square.
constexpr double tolerance = 1e-8;
constexpr double rounding = 1e-13;

using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<Rows> mapped(Matrix& matrix) { return {matrix.values.data(), matrix.rows, matrix.columns}; }

Matrix copied(const Eigen::Ref<const Rows>& rows) {
  Matrix matrix(rows.rows(), rows.cols());
  mapped(matrix) = rows;
  return matrix;
}

/// Makes a row a unit vector at right angles to those above it. One that lies in their span is drawn afresh.
void orthonormalise(Rows& basis, Index row, kernels::Random& random) {
  constexpr int rounds = 4;
  const auto above = basis.topRows(row);
  Eigen::VectorXd vector = basis.row(row);
  for (int round = 1;; ++round) {
    if (!std::isnormal(vector.norm()) || round % rounds == 0) {
      for (double& entry : vector) entry = random.uniform() - 0.5;
    }
    vector.normalize();
    const Eigen::VectorXd along = above * vector;
    vector.noalias() -= above.transpose() * along;
    if (vector.norm() > 0.5) break;
  }
  basis.row(row) = vector.normalized();
}

/// Guesses might all be at right angles to a leading eigenvector, which would then never be found.
void disturb(Matrix& guesses, kernels::Random& random) {
  for (Index row = 0; row < guesses.rows; ++row) {
    const double size = 0.01 * mapped(guesses).row(row).stableNorm() / std::sqrt(static_cast<double>(guesses.columns));
    for (double& entry : guesses.row(row)) entry += size * (random.uniform() - 0.5);
  }
}

/// The best that the basis can do, in its own coordinates.
Eigenpairs ritz_pairs(const Executor& executor, const Rows& projected, Index count) {
  const Index order = projected.rows();
  auto matrix = upload(executor, copied(projected).values);
  Buffer<double> values(executor, order);
  kernels::run(executor, kernels::SymmetricEigenTask{matrix.data(), static_cast<int>(order), values.data()});
  const auto ascending = download(executor, values);
  Matrix vectors(count, order, download(executor, matrix.view().slice((order - count) * order, count * order)));
  return {{ascending.rbegin(), ascending.rbegin() + count}, copied(mapped(vectors).colwise().reverse())};
}

}  // namespace

Index lanczos_block(int count) {
  // Eight products with a row cost about as much as fetching it from memory. Sixteen would save one pass in six.
  constexpr Index multiple = 8, spare = 3;
  return (count + spare + multiple - 1) / multiple * multiple;
}

Eigenpairs leading_eigenpairs(const Executor& executor, Matrix start, int count, double noise,
                              const std::function<Matrix(const Matrix&)>& multiply) {
  const Index order = start.columns, block = start.rows;
  const Index wanted = std::min<Index>(count, order);
  kernels::Random random(0, 0);
  disturb(start, random);
  Rows basis(0, order), images(0, order), projected;

  for (Index next_check = 0;;) {
    const Index old = basis.rows();
    const Index added = std::min(block, order - old);
    const Index size = old + added;
    basis.conservativeResize(size, order);
    basis.bottomRows(added) =
        old == 0 ? Rows(mapped(start).topRows(added)) : Rows(images.middleRows(old - block, added));
    for (Index row = old; row < size; ++row) orthonormalise(basis, row, random);

    Matrix image = multiply(copied(basis.bottomRows(added)));
    if (!mapped(image).allFinite()) throw InputError("the table holds a number that is not finite, or is too large");
    images.conservativeResize(size, order);
    images.bottomRows(added) = mapped(image);
    projected.conservativeResize(size, size);
    projected.bottomRows(added) = mapped(image) * basis.transpose();
    projected.topRightCorner(old, added) = projected.bottomLeftCorner(added, old).transpose();

    // On a flat spectrum the basis grows large, and solving it at every step would cost more than the passes.
    if (size < next_check && size < order) continue;
    next_check = size + size / 8;
    Eigenpairs pairs = ritz_pairs(executor, projected, wanted);
    const Rows vectors = mapped(pairs.vectors) * basis;
    const Eigen::Map<const Eigen::VectorXd> values(pairs.values.data(), wanted);
    const Rows residuals = mapped(pairs.vectors) * images - values.asDiagonal() * vectors;
    const double floor = noise + rounding * values[0];
    if (size < order && residuals.rowwise().norm().maxCoeff() > tolerance * values[wanted - 1] + floor) continue;

    const Index rank = (values.array() > floor).count();
    pairs.values.resize(rank);
    pairs.values.resize(count, 0);
    pairs.vectors = copied(Rows::Zero(count, order));
    mapped(pairs.vectors).topRows(rank) = vectors.topRows(rank);
    return pairs;
  }
}

}  // namespace facewright
