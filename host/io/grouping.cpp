#include "host/io/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/io/number.hpp"
#include "host/io/text.hpp"

namespace facewright::io {
namespace {

/// `numbers` are those of the fields that are not empty.
Grouping group_numbers(const std::vector<double>& numbers, int most_numbers) {
  std::vector<double> sorted = numbers, tops;
  std::ranges::sort(sorted);
  std::ranges::unique_copy(sorted, std::back_inserter(tops));
  if (std::ssize(tops) > most_numbers) {
    tops.resize(4);
    for (std::size_t quartile = 0; quartile < 4; ++quartile)
      tops[quartile] = sorted[(sorted.size() - 1) * (quartile + 1) / 4];
    tops.erase(std::unique(tops.begin(), tops.end()), tops.end());
  }
  Grouping grouping;
  for (auto bottom = sorted.begin(); const double top : tops) {
    grouping.values.push_back(*bottom == top ? fmt::format("{}", top) : fmt::format("{} to {}", *bottom, top));
    bottom = std::ranges::upper_bound(sorted, top);
  }
  for (const double number : numbers)
    grouping.groups.push_back(static_cast<int>(std::ranges::lower_bound(tops, number) - tops.begin()));
  return grouping;
}

std::optional<Grouping> group_text(std::span<const std::string_view> texts, int most_values) {
  struct Value {
    std::string_view spelling;
    int group = 0;
  };
  std::map<std::string, Value> values;
  for (const std::string_view text : texts) {
    Value& value = values.try_emplace(lower_case(text), Value{text}).first->second;
    value.spelling = std::min(value.spelling, text);
    if (std::ssize(values) > most_values) return {};
  }
  Grouping grouping;
  for (auto& [folded, value] : values) {
    value.group = static_cast<int>(grouping.values.size());
    grouping.values.push_back(showable(value.spelling));
  }
  for (const std::string_view text : texts) grouping.groups.push_back(values.at(lower_case(text)).group);
  return grouping;
}

}  // namespace

std::optional<Grouping> group_by(std::span<const std::string_view> fields, char decimal_mark, int most_values,
                                 int most_numbers) {
  std::vector<std::string_view> given;
  std::vector<double> numbers;
  for (const std::string_view field : fields) {
    if (field.empty()) continue;
    given.push_back(field);
    if (const std::optional<double> number = parse_number(field, decimal_mark)) numbers.push_back(*number);
  }
  std::optional<Grouping> grouping =
      numbers.size() == given.size() ? group_numbers(numbers, most_numbers) : group_text(given, most_values);
  if (!grouping || given.size() == fields.size()) return grouping;

  std::vector<int> groups;
  groups.reserve(fields.size());
  for (auto next = grouping->groups.begin(); const std::string_view field : fields)
    groups.push_back(field.empty() ? static_cast<int>(grouping->values.size()) : *next++);
  grouping->groups = std::move(groups);
  grouping->values.emplace_back("not given");
  return grouping;
}

}  // namespace facewright::io
