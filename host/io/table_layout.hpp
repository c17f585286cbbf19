// Works out from a table's first rows how it was saved. Whatever cannot be settled throws InputError.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"
#include "host/io/rows.hpp"

namespace facewright::io {

struct Column {
  enum class Kind { text, number };
  std::string_view name;  ///< In lower case
  Kind kind = Kind::number;
};

inline constexpr std::array<Column, 3> xyz_columns = {{{"x"}, {"y"}, {"z"}}};

struct TableLayout {
  Dialect dialect;
  Index data_offset = 0;            ///< The byte after the title and header
  Index lines_above_data = 0;       ///< Their lines
  std::vector<std::string> header;  ///< Every column's name, as column_name gives it
  std::vector<std::size_t> places;  ///< Where each wanted column stands in a row
  bool has_header = true;           ///< If not, `header` holds the wanted names
};

/// For a table whose header names the wanted columns, among any others and in any order.
/// With `may_be_bare`, a table that names none of them is taken for bare numbers.
TableLayout layout_from_header(const InputFile& file, std::span<const Column> wanted, bool may_be_bare);

/// For rows that hold just the wanted numbers, in order unless a header says otherwise. Spaces may separate them.
TableLayout layout_of_bare_numbers(const InputFile& file, std::span<const Column> wanted);

/// A header's field in lower case and without a unit in brackets: "X (mm)" gives "x".
std::string column_name(std::string_view field);

/// Throws InputError.
[[noreturn]] void refuse_long_row(const InputFile& file, Index line);

}  // namespace facewright::io
