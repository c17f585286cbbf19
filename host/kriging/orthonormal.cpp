#include "host/kriging/orthonormal.hpp"

#include <algorithm>
#include <cmath>

#include "facewright/error.hpp"

namespace facewright {
namespace {

/// Replaces the products of some columns by the upper triangle that makes them orthonormal. Returns the squared length
/// of what each column adds to those before it. One that adds only rounding comes out short, for the next round.
std::vector<double> make_normaliser(const Matrices& gram) {
  constexpr double rounding = 1e-13;
  const Index width = gram.rows;
  std::vector<double> added(width);
  Matrix factor(width, width);
  for (Index k = 0; k < width; ++k) {
    const double squares = gram(k, k);
    double left = squares;
    for (Index j = 0; j < k; ++j) {
      double along = gram(k, j);
      for (Index i = 0; i < j; ++i) along -= factor(k, i) * factor(j, i);
      factor(k, j) = along * gram(j, j);
      left -= factor(k, j) * factor(k, j);
    }
    const bool vanishes = !std::isnormal(rounding * squares);
    added[k] = vanishes ? 0 : std::max(left, 0.0) + rounding * squares;
    gram(k, k) = vanishes ? 0 : 1 / std::sqrt(added[k]);
    for (Index i = 0; i < k; ++i) {
      double total = 0;
      for (Index j = i; j < k; ++j) total -= gram(i, j) * factor(k, j);
      gram(i, k) = total * gram(k, k);
    }
    std::fill_n(&gram(k, 0), k, 0);
  }
  return added;
}

}  // namespace

Orthonormaliser::Orthonormaliser(const Executor& executor, std::vector<Index> lengths)
    : executor_(executor), lengths_(std::move(lengths)) {}

Array<double> Orthonormaliser::gram(const ConstMatrices& vectors) const {
  Array<double> products = product_of(executor_, vectors.transpose(), vectors).to_host(executor_);
  if (!std::ranges::all_of(products, [](double product) { return std::isfinite(product); })) {
    throw InputError("the table holds a number that is not finite, or is too large");
  }
  return products;
}

MatrixBatch Orthonormaliser::operator()(const ConstMatrices& basis, const ConstMatrices& vectors,
                                        Array<double> products) {
  // A unit vector that keeps this much of its squared length is orthogonal to rounding once it is scaled.
  constexpr double enough = 0.25;
  constexpr int rounds_to_a_draw = 4, most_rounds = 40;
  const Index width = vectors.columns;
  MatrixBatch latest;
  for (int round = 1; round <= most_rounds; ++round) {
    bool settled = round > 1;
    std::vector<bool> lost;
    for (Index item = 0; item < vectors.count; ++item) {
      for (const double added : make_normaliser(kernels::dense(&products[item * width * width], width, width))) {
        settled = settled && added > enough;
        lost.push_back(added == 0 || (added <= enough && round % rounds_to_a_draw == 0));
      }
    }
    const MatrixBatch normalisers(executor_, products, width, width);
    latest = product_of(executor_, round == 1 ? vectors : latest.view(), normalisers.view());
    if (settled) return latest;
    if (std::ranges::contains(lost, true)) latest = redraw(latest, lost);
    if (basis.columns > 0) project_out(executor_, basis, latest.view());
    products = gram(latest.view());
  }
  throw Error(std::string(describe(Status::not_converged)));
}

MatrixBatch Orthonormaliser::redraw(const MatrixBatch& vectors, const std::vector<bool>& lost) {
  Array<double> entries = vectors.to_host(executor_);
  Matrices host = vectors.view();
  host.data = entries.data();
  for (Index column = 0; column < std::ssize(lost); ++column) {
    const Index item = column / host.columns, length = lost[column] ? lengths_[item] : 0;
    for (Index i = 0; i < length; ++i) {
      // About a unit vector.
      host.item(item)(i, column % host.columns) =
          (random_.uniform() - 0.5) * std::sqrt(12.0 / static_cast<double>(length));
    }
  }
  return {executor_, entries, host.rows, host.columns};
}

}  // namespace facewright
