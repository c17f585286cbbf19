// Writes tables: commas, decimal points, LF, UTF-8.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "facewright/executor.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

class CsvText {
 public:
  /// Each value is text, an integer, a bool, a double or a span of doubles.
  template <class... Values>
  void row(const Values&... values) {
    (add(values), ...);
    text_.back() = '\n';
  }

  std::string_view text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  /// Quoted where it must be, and guarded if a spreadsheet would run it.
  void add(std::string_view text);
  /// In the fewest digits that read back exactly. NaN and infinity leave the field empty.
  void add(double number);
  void add(std::span<const double> numbers);
  template <std::integral Integer>
  void add(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      text_ += number ? "true," : "false,";
    } else {
      add_integer(static_cast<Index>(number));
    }
  }
  void add_integer(Index number);

  std::string text_;  ///< Each field is followed by a comma, until its row ends
};

/// One field, for a header that holds users' text.
std::string csv_field(std::string_view text);

/// Such as ",pc1,pc2".
std::string numbered_columns(std::string_view stem, Index count);

/// Calls write_item(item, csv) for each item in [0, count), on any thread. An item may be any number of rows.
void write_csv(const Executor& executor, OutputFile file, std::string_view header, Index count,
               const std::function<void(Index, CsvText&)>& write_item);

}  // namespace facewright::io
