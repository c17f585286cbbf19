// Every shape of variogram as a correlation, so that one Cholesky factorisation with no pivoting serves them all.
//
// Kriging is blind to any term that its drift can absorb: a constant, and under a linear drift h² too. Adding such
// terms makes the two shapes that never level off positive definite, among sites no more than 1 apart. For h² ln h²,
// turning bands reduce the claim to a cosine series on [0, 1], whose coefficients are multiples of Si(kπ) > 0.
#pragma once

#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// The thin-plate correlation is 1 + h² (ln h - thin_plate_bowl), which holds half of h² ln h².
inline constexpr double thin_plate_bowl = 5.0 / 6;

/// It is 1 at no distance, and 0 with a site that only pads.
template <class Value>
FW_INLINE Value correlation(VariogramShape shape, Value dx, Value dy) {
  // Less than exp(-faintest) would only breed subnormal numbers.
  constexpr double faintest = 60, padding = 1e100;
  if (shape == VariogramShape::spherical) return correlation(dx, dy);
  const Value h2 = dx * dx + (dy * dy + 1e-300);
  if (shape == VariogramShape::thin_plate) {
    return select(h2 < padding, 1.0 + h2 * (0.5 * natural_log(h2) - thin_plate_bowl), Value(0.0));
  }
  const Value power = shape == VariogramShape::gaussian ? h2 : h2 * reciprocal_root(h2);
  if (shape == VariogramShape::linear) return select(h2 < padding, 1.0 - power, Value(0.0));
  return select(3.0 * power < faintest, natural_exp(-lesser(3.0 * power, Value(faintest))), Value(0.0));
}

/// For a shape that never levels off: how much its sill grows when this length becomes the unit.
template <class Value>
FW_INLINE Value sill_growth(VariogramShape shape, Value length) {
  return shape == VariogramShape::linear ? length : length * length;
}

}  // namespace facewright::kernels::inline FW_TARGET
