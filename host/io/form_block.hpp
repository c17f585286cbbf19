// Landmarks as a file gives them, before they are matched between forms.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "facewright/form_io.hpp"
#include "host/io/table.hpp"

namespace facewright::io {

/// Consecutive rows of one form.
struct FormStretch {
  std::string id;
  Index line = 0;  ///< Within the block: of its first row, or of its fault
  Index rows = 0;
  int dimensions = 3;
  bool is_whole = false;  ///< If so, another stretch with the same ID is another form
  std::string fault;
  std::vector<std::string> fields;
  std::optional<bool> is_scaled;  ///< Whether a TPS specimen has a SCALE=. Unset for SCALE=1, and in other formats
};

struct FormBlock : TableBlock {
  std::vector<FormStretch> stretches;
  std::vector<double> points;      ///< (rows, 3), in mm
  std::vector<int> labels;         ///< Each row's place in `names`
  std::vector<std::string> names;  ///< An empty one leaves the row to be known by its order
};

/// What a table holds besides its forms.
struct FormTableFacts {
  std::vector<std::string> columns;
  char decimal_mark = '.';
  bool guessed_form_column = false;
};

/// Passes the blocks to `sink` in order. With no column of forms, every ID is empty. Throws InputError.
FormTableFacts read_form_table(const kernels::Workers& workers, const std::filesystem::path& path,
                               const ReadOptions& options, const FormSelection& selection,
                               const std::function<void(FormBlock&)>& sink);

}  // namespace facewright::io
