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

/// How far out each meridian meets the inner curve, in sites. That curve passes through ten of the 14 delineators,
/// except where they come too near to the seal line. Throws InputError if they do not surround the axis.
Series inner_sites(const Meridians& meridians, std::span<const Point> delineators);

/// It passes exactly through the seal line, even where the skin does not. Throws InputError if that is far off.
Band lay_band(const Meridians& meridians, const Relief& skin, const Series& inner_sites, double width);

}  // namespace facewright::plug
