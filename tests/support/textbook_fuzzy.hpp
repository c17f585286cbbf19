// Bezdek's fuzzy c-means, as it is printed.
#pragma once

#include "facewright/array.hpp"

namespace facewright::test {

struct TextbookPartition {
  Matrix centres, memberships;
  double objective = 0;
};

TextbookPartition textbook_memberships(const Matrix& table, Matrix centres, double m);
Matrix textbook_centres(const Matrix& table, const Matrix& memberships, double m);
/// Alternates the two until the centres stand still.
TextbookPartition textbook_optimum(const Matrix& table, Matrix start, double m);

}  // namespace facewright::test
