// First guesses at the leading modes of scattered points.
#pragma once

#include "host/kriging/dense_sites.hpp"

namespace facewright {

/// Nothing bends more tightly than two close points that move apart. A row for each of the closest pairs, in the
/// set's order.
Matrix close_pair_guesses(const OrderedSet& set, const Ranges& ranges, Index count);

}  // namespace facewright
