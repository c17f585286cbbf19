// The part of a plug that lies on the skin.
#pragma once

#include <span>
#include <vector>

#include "host/plug/relief.hpp"

namespace facewright::plug {

struct Band {
  std::vector<Ring> rings;  ///< From the inner curve to the outer
  int seal_ring;

  const Ring& inner() const { return rings.front(); }
  const Ring& outer() const { return rings.back(); }
};

/// It passes exactly through the seal line, even where the skin does not. Its inner curve passes `ease` sites outside
/// ten of the 14 delineators, except where that leaves no room for the wall. Throws InputError or OptionError.
Band lay_band(const Meridians& meridians, const Relief& skin, std::span<const Point> delineators, double ease,
              double width);

}  // namespace facewright::plug
