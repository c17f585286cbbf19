// Numbers in a table that may stand for nothing.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facewright/io.hpp"
#include "host/io/table.hpp"

namespace facewright::io {

inline constexpr double least_run_of_nines = 999;

/// 999, -9999 and the like: what surveys write for a missing value.
bool is_run_of_nines(double value);

/// The same from 99 up, and with any nines after the point: 99, -9999.9, 999.99.
bool is_all_nines(double value);

/// Whether a field labels a spreadsheet's row of totals or means.
bool is_footer(std::string_view first_field);
/// On many of the rows such a word is a category, and they are data.
bool are_few_enough_for_footers(Index labelled, Index rows);

/// Whether a field is blank, says that nothing is known, or is one of the user's codes.
bool is_missing_text(std::string_view field, char decimal_mark, const ReadOptions& options);

/// Reads a table's numbers, with the user's codes for missing ones.
class NumberFields {
 public:
  NumberFields(const Table& table, const ReadOptions& options);

  /// NaN if the field is missing, is no number, or is too large to square.
  double number(const Rows& row, std::size_t place) const {
    const double value = row.number(place);
    for (const double code : codes_) {
      if (value == code) return NAN;
    }
    return std::abs(value) <= largest ? value : NAN;
  }
  /// Why a field gave NaN.
  std::string describe(const Rows& row, std::size_t place) const;

 private:
  static constexpr double largest = 1e50;

  const Table& table_;
  std::vector<double> codes_;
};

/// The first row of a row-major table whose entry in a column looks like a code that nobody named, or else -1.
/// A number such as -9999 is data only if it lies nearer to the rest of its column than that is wide.
Index find_stray_code(std::span<const double> table, Index columns, Index column);
std::string describe_stray_code(std::string_view column, double value);

}  // namespace facewright::io
