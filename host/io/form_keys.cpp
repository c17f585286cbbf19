#include "host/io/form_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/io/number.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

/// Each form's rows, in order.
using RowsOfForms = std::vector<std::vector<Index>>;

bool has_fraction(double number) { return number > std::floor(number); }

RowsOfForms rows_of_forms(const KeyColumn& form) {
  RowsOfForms forms(form.distinct());
  for (Index row = 0; row < std::ssize(form.codes); ++row) forms[form.codes[row]].push_back(row);
  return forms;
}

/// How many of these rows hold each of the fields that they hold, most first.
std::vector<Index> field_counts(const KeyColumn& column, std::span<const Index> rows) {
  std::vector<int> codes(rows.size());
  std::ranges::transform(rows, codes.begin(), [&](Index row) { return column.codes[row]; });
  std::ranges::sort(codes);
  std::vector<Index> counts;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (i == 0 || codes[i] != codes[i - 1]) counts.push_back(0);
    ++counts.back();
  }
  std::ranges::sort(counts, std::greater());
  return counts;
}

/// It differs within a form, bar a slip, and several forms share its fields. A lone form's numbers have few gaps.
bool could_label(const KeyColumn& column, const RowsOfForms& forms) {
  if (column.distinct() < 2 || std::ranges::any_of(column.numbers, has_fraction)) return false;
  const Index rows = std::ssize(column.codes);
  Index pairs = 0;
  for (const std::vector<Index>& form : forms) pairs += std::ssize(field_counts(column, form));
  if (forms.size() > 1) return 10 * pairs >= 9 * rows && 4 * column.distinct() <= 3 * rows;
  const auto is_small = [&](double number) { return !(number < 0 || number > 2 * static_cast<double>(rows)); };
  return pairs == rows && !column.code_of.contains("") && std::ranges::all_of(column.numbers, is_small);
}

/// Then it tells no more than the order of the rows does.
bool counts_rows(const KeyColumn& column, const RowsOfForms& forms) {
  const auto skips = [&](Index row, Index next) {
    return column.numbers[column.codes[next]] != column.numbers[column.codes[row]] + 1;
  };
  return std::ranges::all_of(forms,
                             [&](const auto& rows) { return std::ranges::adjacent_find(rows, skips) == rows.end(); });
}

/// Into parts of much the same size, which could each be a form.
bool splits_a_form(const KeyColumn& column, const RowsOfForms& forms) {
  return std::ranges::any_of(forms, [&](const std::vector<Index>& rows) {
    const std::vector<Index> counts = field_counts(column, rows);
    return counts.size() > 1 && counts[1] >= 3 && 4 * counts[1] >= 3 * counts[0];
  });
}

/// Whether some form's rows come back after others, in two runs that are at least this long.
bool comes_back(const KeyColumn& form, Index least_run) {
  std::vector<int> runs(form.distinct());
  Index length = 0;
  for (std::size_t row = 0; row < form.codes.size(); ++row) {
    length = row > 0 && form.codes[row] == form.codes[row - 1] ? length + 1 : 1;
    if (length == least_run && ++runs[form.codes[row]] > 1) return true;
  }
  return false;
}

void refuse_other_forms(const InputFile& file, const KeyColumn& form, FormKey key, const RowsOfForms& forms,
                        std::span<const KeyColumn> others) {
  const std::string name = showable(form.name);
  for (const KeyColumn& other : others) {
    if (!splits_a_form(other, forms)) continue;
    refuse_file(file, fmt::format("the column {0} divides what would be one form; give --form {1}{0} if the parts are "
                                  "forms, or else --form {2}",
                                  showable(other.name), key == FormKey::none ? "" : name + ",",
                                  key == FormKey::none ? "none" : name));
  }
  if (key != FormKey::none && comes_back(form, key == FormKey::guessed ? 1 : 3)) {
    refuse_file(file, fmt::format("the same {0} comes back after others, and no column labels the landmarks; give each "
                                  "form a name of its own, or give --form {0} if it has one",
                                  name));
  }
}

}  // namespace

void KeyColumn::add(std::string field) {
  const auto [entry, is_new] = code_of.try_emplace(std::move(field), static_cast<int>(numbers.size()));
  if (is_new) numbers.push_back(parse_number(entry->first, '.').value_or(NAN));
  codes.push_back(entry->second);
}

KeyRoles find_key_roles(const InputFile& file, const KeyColumn& form, FormKey key, std::span<const KeyColumn> others) {
  RowsOfForms forms = rows_of_forms(form);
  KeyRoles roles;
  const auto single_rows = std::ranges::count_if(forms, [](const auto& rows) { return rows.size() == 1; });
  if (key == FormKey::guessed && 2 * single_rows > std::ssize(forms)) {
    roles.is_one_form = true;
    key = FormKey::none;
    forms = rows_of_forms({.codes = std::vector<int>(form.codes.size()), .numbers = {0}});
  }
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (could_label(others[i], forms)) roles.labels.push_back(i);
  }
  const bool is_crossed = forms.size() > 1 && !roles.labels.empty();
  if (is_crossed && key == FormKey::guessed) {
    refuse_file(file,
                fmt::format("either {0} or {1} could name the forms, and the other their landmarks; give --form {0} "
                            "or --form {1}",
                            showable(form.name), showable(others[roles.labels[0]].name)));
  }
  if (!is_crossed && key != FormKey::given) refuse_other_forms(file, form, key, forms, others);

  const auto tells_nothing = [&](std::size_t i) { return counts_rows(others[i], forms); };
  if (!std::ranges::all_of(roles.labels, tells_nothing)) {
    std::erase_if(roles.labels, tells_nothing);
  } else if (roles.labels.size() > 1) {
    roles.labels.resize(1);
  }
  return roles;
}

bool may_number_landmarks(std::span<const std::array<double, 3>> rows) {
  const auto has_fractions = [&](int axis) {
    return std::ranges::any_of(rows, [&](const auto& row) { return has_fraction(row[axis]); });
  };
  if (has_fractions(0)) return false;
  std::set<double> numbers;
  for (const auto& row : rows) numbers.insert(row[0]);
  if (numbers.size() < 3 || *numbers.begin() < 0) return false;
  const bool is_a_count = numbers.size() == rows.size() && *numbers.rbegin() <= 1.25 * static_cast<double>(rows.size());
  return is_a_count || (has_fractions(1) && has_fractions(2));
}

}  // namespace facewright::io
