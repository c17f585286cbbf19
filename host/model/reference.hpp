// What the stages of a model share about its reference.
#pragma once

#include "facewright/correspondence.hpp"

namespace facewright::model {

/// A base vertex that is this far from a scan, and nearest to a rim of it, lies over a hole rather than a slit.
inline constexpr double least_hole_depth = 8;

/// Keeps the wanted vertices that still have a triangle and are not a stray scrap, and returns where they stood.
std::vector<std::int32_t> trim(Reference& reference, const std::vector<bool>& wanted);

/// Throws InputError, with the first scan's reason.
[[noreturn]] void refuse_scans(std::string_view fault, std::span<const Rejection> rejected);

}  // namespace facewright::model
