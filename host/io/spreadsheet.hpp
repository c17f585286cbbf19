// Spreadsheets run a cell such as =1+1 as a formula. An apostrophe before it keeps it text.
#pragma once

#include <string_view>

#include "host/io/number.hpp"

namespace facewright::io {

inline constexpr char formula_guard = '\'';

/// Signed numbers such as -12 are harmless, and need no guard.
inline bool runs_as_formula(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0 && !parse_number(text, '.');
}

/// Undoes the guard, so that a table which Facewright wrote is read back with the same IDs.
inline std::string_view without_formula_guard(std::string_view text) {
  return text.starts_with(formula_guard) && runs_as_formula(text.substr(1)) ? text.substr(1) : text;
}

}  // namespace facewright::io
