// Divides people by one column of a table.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "facewright/survey.hpp"

namespace facewright::io {

/// Numbers go in order, by value or by quartile; text goes in order too, whatever its letter case; and empty fields go
/// last, as "not given". Unset if text has over `most_values`. Over `most_numbers` go by quartile.
std::optional<Grouping> group_by(std::span<const std::string_view> fields, char decimal_mark, int most_values,
                                 int most_numbers = max_number_groups);

}  // namespace facewright::io
