#include "tests/support/datasets.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace facewright::test {
namespace {

std::vector<std::vector<std::string>> rows_of(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::vector<std::string>> rows;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::istringstream fields(line + ',');
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(field);
  }
  return rows;
}

}  // namespace

std::vector<std::vector<std::string>> dataset(const std::string& name) {
  const char* folder = std::getenv("FACEWRIGHT_DATASETS");
  return rows_of((folder != nullptr ? folder : FACEWRIGHT_SOURCE_DIR "/datasets") + ("/" + name));
}

SealArea thesis_face(const std::string& name) {
  SealArea area;
  for (const auto& row : dataset("face-" + name + ".csv")) {
    (row[1] == "seal" ? area.seal : area.delineators).push_back({stod(row[2]), stod(row[3]), stod(row[4])});
  }
  return area;
}

std::optional<Matrix> iris() {
  const char* folder = std::getenv("FACEWRIGHT_DATA");
  if (folder == nullptr) return {};
  const auto rows = rows_of(std::string(folder) + "/data/reference/iris.csv");
  Matrix table(std::ssize(rows), 4);
  for (Index i = 0; i < table.rows; ++i) {
    for (Index j = 0; j < table.columns; ++j) table(i, j) = stod(rows[i][j]);
  }
  return table;
}

}  // namespace facewright::test
