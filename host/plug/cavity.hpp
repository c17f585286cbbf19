// The hollow that takes the nose, lips and chin.
#pragma once

#include <vector>

#include "host/plug/relief.hpp"

namespace facewright::plug {

struct Cavity {
  std::vector<Ring> rings;  ///< From the axis, where a ring is one point over and over, to the rim
  double least_clearance;
};

struct CavityShape {
  double clearance;       ///< Aimed for at plug_rim_margin from the rim. Smoothing takes a little of it
  double deep_clearance;  ///< It grows to this further in
  double shoulder;        ///< The wall bends over into the roof within this many sites
};

Cavity hollow_cavity(const Executor& executor, const Meridians& meridians, const Relief& skin, const Ring& rim,
                     const CavityShape& shape);

}  // namespace facewright::plug
