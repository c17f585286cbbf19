// Colours that colour-blind readers can tell apart: Okabe and Ito's for kinds of thing, and ramps for amounts.
#pragma once

#include <cstdint>

#include "host/report/html.hpp"

namespace facewright::report {

enum class Colour : std::uint32_t {
  ink = 0x1c2530,
  grey = 0x77818c,
  silver = 0xc3cad2,
  mist = 0xe9edf1,
  white = 0xffffff,
  blue = 0x0072b2,
  orange = 0xe69f00,
  green = 0x009e73,
  pink = 0xcc79a7,
  sky = 0x56b4e9,
  vermilion = 0xd55e00,
  indigo = 0x332288,
};

/// Seven colours in turn, so neighbours always differ. Label each series too: no more than that can be told apart.
Colour series_colour(int series);

enum class Ramp {
  rising,     ///< Viridis
  diverging,  ///< Blue, through near white, to red
  shading,    ///< From shadow to full light
};

/// `share` is from 0 to 1.
Colour ramp_colour(Ramp ramp, double share);

/// Whether white writing shows better on it than ink does.
bool is_dark(Colour colour);

/// Such as "#0072b2".
Html css(Colour colour);

}  // namespace facewright::report
