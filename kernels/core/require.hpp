// Checks on options and arguments.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "facewright/array.hpp"
#include "facewright/error.hpp"

namespace facewright {

inline void require_between(std::string_view what, Index value, Index least, Index most) {
  if (value < least || value > most) {
    throw OptionError(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
  }
}

inline void require_above(std::string_view what, double value, double floor, double most) {
  if (!(value > floor && value <= most)) {
    throw OptionError(fmt::format("{} must be above {} and at most {}, not {}", what, floor, most, value));
  }
}

inline void require_size(std::string_view what, Index size, Index expected) {
  if (size != expected) throw OptionError(fmt::format("{} must have {} elements, not {}", what, expected, size));
}

}  // namespace facewright
