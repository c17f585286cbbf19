// Chosen columns of any table, as numbers.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "facewright/io.hpp"

namespace facewright::io {

/// A column of text to read beside the numbers: the one that is named, or else the first of the usual ones, if any.
struct LabelColumn {
  std::string name;
  std::span<const std::string_view> usual;
};

struct NumberTable {
  Matrix values;
  Array<double> weights;  ///< Empty unless a column was named
  std::vector<std::string> ids;
  Array<Index> lines;
  std::string label_column;         ///< Empty if there is none
  std::vector<std::string> labels;  ///< Empty where a row's is missing
  char decimal_mark = '.';
  std::vector<Rejection> rejected;
};

/// A row that lacks a number is set aside. `weights` and `id` may be empty. Throws InputError if no row is left, or if
/// a number looks like a code for a missing value that `options` does not name.
NumberTable read_number_table(const Executor& executor, const std::filesystem::path& path,
                              std::span<const std::string> columns, const std::string& weights, const std::string& id,
                              const ReadOptions& options, const LabelColumn& label = {});

/// A row for each column, in the order of its own header, or with none in that of `columns`. Throws InputError.
std::vector<double> read_square_table(const std::filesystem::path& path, std::span<const std::string> columns);

}  // namespace facewright::io
