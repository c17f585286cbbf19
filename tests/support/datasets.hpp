// Published tables, read without the product's reader.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facewright/population.hpp"

namespace facewright::test {

/// The fields of each row under the header of a file in datasets/, or in $FACEWRIGHT_DATASETS.
std::vector<std::vector<std::string>> dataset(const std::string& name);

/// Such as "0002-raw". For the residuals' table, z is the residual.
SealArea thesis_face(const std::string& name);

/// Fisher's 150 x 4 measurements, from $FACEWRIGHT_DATA/data/reference/iris.csv. Empty if that variable is unset.
std::optional<Matrix> iris();

}  // namespace facewright::test
