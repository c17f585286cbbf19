#include "host/io/missing_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/io/subjects.hpp"
#include "host/io/text.hpp"

namespace facewright::io {

bool is_run_of_nines(double value) {
  double nines = least_run_of_nines;
  while (nines < std::abs(value)) nines = 10 * nines + 9;
  return nines == std::abs(value);
}

bool is_all_nines(double value) {
  const double size = std::abs(value), whole = std::floor(size);
  return (whole == 99 || (size < 1e15 && is_run_of_nines(whole))) &&
         fmt::format("{}", size).find_first_not_of("9.") == std::string::npos;
}

bool are_few_enough_for_footers(Index labelled, Index rows) { return labelled <= std::max<Index>(2, rows / 10); }

bool is_footer(std::string_view first_field) {
  constexpr std::array<std::string_view, 5> words = {"total", "totals", "grand total", "sum", "mean"};
  return !first_field.empty() && !is_digit(first_field.back()) && std::ranges::contains(words, lower_case(first_field));
}

bool is_missing_text(std::string_view field, char decimal_mark, const ReadOptions& options) {
  return says_nothing(field) || std::ranges::any_of(options.missing, [&](const std::string& code) {
           const std::optional<double> number = parse_number(field, decimal_mark);
           return lower_case(trimmed(code)) == lower_case(field) ||
                  (number && number == parse_number(trimmed(code), '.'));
         });
}

NumberFields::NumberFields(const Table& table, const ReadOptions& options) : table_(table) {
  for (const std::string& text : options.missing) {
    if (const std::optional<double> code = parse_number(trimmed(text), table.dialect().decimal_mark))
      codes_.push_back(*code);
  }
}

std::string NumberFields::describe(const Rows& row, std::size_t place) const {
  const std::string column = showable(table_.column(place));
  const double value = row.number(place);
  if (says_nothing(row[place])) return fmt::format("{} is missing", column);
  if (std::isnan(value)) return table_.describe_bad_number(row, place);
  if (std::ranges::contains(codes_, value))
    return fmt::format("{} is missing: it holds the code {}", column, row[place]);
  return fmt::format("{} is {:g}, which is beyond the limit of {:g}", column, value, largest);
}

Index find_stray_code(std::span<const double> table, Index columns, Index column) {
  std::vector<Index> suspects;
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (Index row = 0; row * columns < std::ssize(table); ++row) {
    const double value = table[row * columns + column];
    // Sizes and counts are never negative, so -99 is as telling among them as the longer runs are anywhere.
    if ((value <= -99 || value >= least_run_of_nines) && is_all_nines(value)) {
      suspects.push_back(row);
    } else {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  const auto stray = std::ranges::find_if(suspects, [&](Index row) {
    const double value = table[row * columns + column];
    return low <= high && (value != -99 || low >= 0) && std::max(low - value, value - high) > high - low;
  });
  return stray == suspects.end() ? -1 : *stray;
}

std::string describe_stray_code(std::string_view column, double value) {
  return fmt::format("{0} is {1}, far outside the rest; if it stands for a missing value, give --missing={1}",
                     showable(column), value);
}

}  // namespace facewright::io
