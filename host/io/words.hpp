// Splits one stretch of a mesh file into lines and words. Unlike a table's rows, they have no quotes or dialects, and
// each number is parsed where it stands.
#pragma once

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "host/io/file.hpp"

namespace facewright::io {

class Words {
 public:
  /// Takes the lines that start at bytes [begin, end) of the file.
  Words(const InputFile& file, Index begin, Index end);

  /// Moves to the next line that is neither blank nor a # comment. False at the end.
  bool next_line();
  /// Whether nothing but a comment is left of the line.
  bool line_is_spent() {
    skip_blanks();
    return is_line_break(*cursor_) || *cursor_ == '#';
  }

  /// Empty at the end of the line.
  std::string_view word() {
    skip_blanks();
    const char* const start = cursor_;
    skip_rest_of_word();
    return {start, cursor_};
  }

  double number() {
    skip_blanks();
    double value = 0;
    const auto [stop, error] = fast_float::from_chars(cursor_ + (*cursor_ == '+' ? 1 : 0), text_end_, value);
    if (error != std::errc{} || !ends_word(*stop) || !std::isfinite(value)) refuse_word("a finite number");
    cursor_ = stop;
    return value;
  }

  /// Whatever follows a slash is passed over, as in OBJ's 7/3/5.
  std::int32_t integer() {
    skip_blanks();
    std::int32_t value = 0;
    const auto [stop, error] = std::from_chars(cursor_, text_end_, value);
    if (error != std::errc{} || (!ends_word(*stop) && *stop != '/')) refuse_word("a whole number");
    cursor_ = stop;
    skip_rest_of_word();
    return value;
  }

  /// The byte of the file at which the next line starts.
  Index end_of_line();

  /// Throws InputError, naming the file and this line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  static bool is_line_break(char c) { return c == '\n' || c == '\r'; }
  static bool ends_word(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '#'; }

  void skip_blanks() {
    while (*cursor_ == ' ') ++cursor_;
    if (*cursor_ == '\\' || (*cursor_ < ' ' && !is_line_break(*cursor_))) [[unlikely]]
      skip_odd_blanks();
  }
  void skip_rest_of_word() {
    while (!ends_word(*cursor_)) ++cursor_;
  }
  void skip_odd_blanks();
  void pass_line();
  [[noreturn]] void refuse_word(std::string_view wanted);

  const InputFile& file_;
  Index first_byte_;
  Array<char> text_;
  const char* cursor_;
  const char* last_start_;  ///< No line of this stretch starts at or after it
  const char* text_end_;
  bool within_line_;
};

}  // namespace facewright::io
