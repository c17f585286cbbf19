// Numbers as people and spreadsheets write them.
#pragma once

#include <optional>
#include <string_view>

namespace facewright::io {

/// What a number's text shows about the decimal mark of the table that it stands in.
enum class MarkEvidence {
  none,            ///< It is not a number
  integer,         ///< 12
  point,           ///< 1.5 or 1,234.5
  comma,           ///< 1,5 or 1.234,5
  doubtful_point,  ///< 1.234
  doubtful_comma,  ///< 1,234
};

MarkEvidence mark_evidence(std::string_view text);

/// A finite number, with either decimal mark, thousands in groups of three, an exponent, a plus or a typographic
/// minus. `decimal_mark` only settles doubtful cases.
std::optional<double> parse_number(std::string_view text, char decimal_mark);

}  // namespace facewright::io
