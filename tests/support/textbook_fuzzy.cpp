#include "tests/support/textbook_fuzzy.hpp"

#include <vector>

#include "tests/support/numbers.hpp"

namespace facewright::test {

TextbookPartition textbook_memberships(const Matrix& table, Matrix centres, double m) {
  const Index clusters = centres.rows;
  TextbookPartition partition{std::move(centres), {table.rows, clusters}};
  for (Index i = 0; i < table.rows; ++i) {
    std::vector<double> squares(clusters, 1e-300);
    for (Index k = 0; k < clusters; ++k) {
      for (Index j = 0; j < table.columns; ++j) squares[k] += std::pow(table(i, j) - partition.centres(k, j), 2);
    }
    for (Index k = 0; k < clusters; ++k) {
      double ratios = 0;
      for (const double other : squares) ratios += std::pow(squares[k] / other, 1 / (m - 1));
      partition.memberships(i, k) = 1 / ratios;
      partition.objective += std::pow(1 / ratios, m) * squares[k];
    }
  }
  return partition;
}

Matrix textbook_centres(const Matrix& table, const Matrix& memberships, double m) {
  Matrix centres(memberships.columns, table.columns);
  for (Index k = 0; k < centres.rows; ++k) {
    std::vector<double> sums(table.columns);
    double weights = 0;
    for (Index i = 0; i < table.rows; ++i) {
      const double weight = std::pow(memberships(i, k), m);
      weights += weight;
      for (Index j = 0; j < table.columns; ++j) sums[j] += weight * table(i, j);
    }
    for (Index j = 0; j < table.columns; ++j) centres(k, j) = sums[j] / weights;
  }
  return centres;
}

TextbookPartition textbook_optimum(const Matrix& table, Matrix start, double m) {
  constexpr int most_steps = 10'000;
  TextbookPartition partition = textbook_memberships(table, std::move(start), m);
  for (int step = 0; step < most_steps; ++step) {
    Matrix next = textbook_centres(table, partition.memberships, m);
    if (relative_error(next.values, partition.centres.values) < 1e-13) break;
    partition = textbook_memberships(table, std::move(next), m);
  }
  return partition;
}

}  // namespace facewright::test
