// Numbers and names, as a page shows them. What is not a finite number becomes a dash.
#pragma once

#include <string>
#include <string_view>

#include "facewright/array.hpp"

namespace facewright::report {

std::string decimal(double value, int places);
/// With a plus sign too.
std::string signed_decimal(double value, int places);
std::string significant(double value, int digits);
/// Never rounded to 0% or 100%, which would say that there is nobody on one side.
std::string percent(double value);
/// Such as "12,000".
std::string grouped(Index count);
/// Such as "1 face" or "12,000 faces".
std::string counted(Index count, std::string_view noun);

/// Text of more bytes loses its middle, so that a page's size does not depend on its users' text.
std::string shortened(std::string_view text, std::size_t most_bytes = 40);

}  // namespace facewright::report
