// Splits one stretch of a file into rows and fields.
#pragma once

#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "facewright/array.hpp"
#include "host/io/file.hpp"
#include "host/io/number.hpp"
#include "host/io/short_decimal.hpp"

namespace facewright::io {

/// A table with a longer row is refused.
inline constexpr Index max_row_bytes = 65'536;

struct Dialect {
  char separator = ',';  ///< A space stands for any run of spaces and tabs
  char decimal_mark = '.';
};

/// Lines end in LF, CRLF or CR. Fields lose their quotes and surrounding blanks, and stay valid until the next load.
class Rows {
 public:
  /// Takes the rows that start at bytes [begin, end) of the file. The last may run on past `end`.
  void load(const InputFile& file, Index begin, Index end, Dialect dialect);
  /// For a stretch that was loaded from the middle of a line.
  void skip_to_next_line();

  /// Moves to the next row that is not blank. False at the end, or at a row longer than max_row_bytes.
  bool next();

  std::span<const std::string_view> fields() const { return {fields_.data(), field_count_}; }
  /// Empty if the row is too short to have it.
  std::string_view operator[](std::size_t column) const { return column < field_count_ ? fields_[column] : ""; }
  /// NaN if the field is not a finite number.
  double number(std::size_t column) const {
    if (column >= field_count_) return not_a_number;
    const double value = parse_short_decimal(fields_[column], dialect_.decimal_mark);
    return std::isnan(value) ? number_in_any_form(column) : value;
  }

  /// Where the row starts, counting the stretch's first line as 1.
  Index line() const { return line_; }
  Index lines_read() const { return lines_read_; }
  /// The byte of the file at which the next row starts.
  Index offset() const { return begin_ + (cursor_ - text_.data()); }
  bool met_long_row() const { return met_long_row_; }

 private:
  double number_in_any_form(std::size_t column) const;
  char* split_plain_row();
  char* split_any_row();
  void make_room(std::size_t fields);
  bool is_separator(char c) const { return c == dialect_.separator || (c == '\t' && dialect_.separator == ' '); }
  bool is_padding(char c) const { return c == ' ' || (c == '\t' && dialect_.separator != '\t'); }
  char* skip_padding(char* text) const;
  char* unquote(char* opening, std::string_view& field);
  void pass_line_break(char* line_break);

  Dialect dialect_;
  Index begin_ = 0;
  Array<char> text_;
  char* cursor_ = nullptr;
  const char* last_start_ = nullptr;  ///< No row of this stretch starts at or after it
  char* text_end_ = nullptr;

  std::vector<std::string_view> fields_;
  std::size_t field_count_ = 0;
  Index line_ = 0;
  Index lines_read_ = 0;
  bool met_long_row_ = false;
};

}  // namespace facewright::io
