#include "host/report/palette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace facewright::report {

Colour series_colour(int series) {
  using enum Colour;
  constexpr std::array colours = {blue, orange, green, pink, sky, vermilion, indigo};
  return colours[series % colours.size()];
}

Colour ramp_colour(Ramp ramp, double share) {
  constexpr int steps = 6;
  using Stops = std::array<std::uint32_t, steps + 1>;
  constexpr std::array<Stops, 3> ramps = {{{0x440154, 0x443983, 0x31688e, 0x21918c, 0x35b779, 0x90d743, 0xfde725},
                                           {0x134b87, 0x4393c3, 0xb3d5e7, 0xf3f1ef, 0xf9c1a4, 0xd6604d, 0x8c0d25},
                                           {0x2b3a4a, 0x3e5062, 0x55687c, 0x708498, 0x8fa2b5, 0xb4c4d3, 0xe2ebf3}}};
  const Stops& stops = ramps.at(std::to_underlying(ramp));
  const double place = steps * std::fmin(std::fmax(share, 0), 1);
  const int below = std::min(static_cast<int>(place), steps - 1);
  std::uint32_t mixed = 0;
  for (const int shift : {0, 8, 16}) {
    const double from = stops[below] >> shift & 255, to = stops[below + 1] >> shift & 255;
    mixed |= std::lround(std::lerp(from, to, place - below)) << shift;
  }
  return Colour{mixed};
}

bool is_dark(Colour colour) {
  const auto rgb = static_cast<std::uint32_t>(colour);
  return 0.299 * (rgb >> 16) + 0.587 * (rgb >> 8 & 255) + 0.114 * (rgb & 255) < 128;
}

Html css(Colour colour) { return html("#{:06x}", static_cast<std::uint32_t>(colour)); }

}  // namespace facewright::report
