// A SIMD value that reads like a double. Packs of several registers hide the latency of long chains of arithmetic.
#pragma once

#include "kernels/cpu/simd/native.hpp"

namespace facewright::kernels::inline FW_TARGET {

using native::lanes;

/// Builds a pack or mask from part(k) for each register k.
template <class Result, class Part>
FW_INLINE Result by_parts(Part part) {
  Result result;
  FW_UNROLL
  for (int k = 0; k < Result::registers; ++k) result.parts[k] = part(k);
  return result;
}

#define FW_BY_PARTS(Result, expression) by_parts<Result>([&](int k) FW_INLINE_LAMBDA { return expression; })

template <int Registers>
struct Mask {
  static constexpr int registers = Registers;
  native::Flags parts[Registers];

  FW_INLINE friend Mask operator&&(Mask a, Mask b) { return FW_BY_PARTS(Mask, a.parts[k] & b.parts[k]); }
  FW_INLINE friend Mask operator||(Mask a, Mask b) { return FW_BY_PARTS(Mask, a.parts[k] | b.parts[k]); }
  FW_INLINE friend Mask operator!(Mask a) { return FW_BY_PARTS(Mask, ~a.parts[k]); }
  FW_INLINE friend bool any(Mask a) {
    FW_UNROLL
    for (int k = 1; k < Registers; ++k) a.parts[0] |= a.parts[k];
    return native::any(a.parts[0]);
  }
};

template <int Registers>
struct Packs {
  static constexpr int registers = Registers;
  using Flags = Mask<Registers>;
  native::Doubles parts[Registers];

  Packs() = default;
  FW_INLINE Packs(double everywhere) {  // NOLINT(google-explicit-constructor): constants mix with packs
    FW_UNROLL
    for (int k = 0; k < Registers; ++k) parts[k] = everywhere - native::Doubles{};
  }

  FW_INLINE double lane(int index) const { return parts[index / lanes][index % lanes]; }
  FW_INLINE void set_lane(int index, double value) { parts[index / lanes][index % lanes] = value; }

  FW_INLINE friend Packs operator+(Packs a, Packs b) { return FW_BY_PARTS(Packs, a.parts[k] + b.parts[k]); }
  FW_INLINE friend Packs operator-(Packs a, Packs b) { return FW_BY_PARTS(Packs, a.parts[k] - b.parts[k]); }
  FW_INLINE friend Packs operator*(Packs a, Packs b) { return FW_BY_PARTS(Packs, a.parts[k] * b.parts[k]); }
  FW_INLINE friend Packs operator/(Packs a, Packs b) { return FW_BY_PARTS(Packs, a.parts[k] / b.parts[k]); }
  FW_INLINE friend Packs operator-(Packs a) { return FW_BY_PARTS(Packs, -a.parts[k]); }
  FW_INLINE Packs& operator+=(Packs other) { return *this = *this + other; }
  FW_INLINE Packs& operator-=(Packs other) { return *this = *this - other; }
  FW_INLINE Packs& operator*=(Packs other) { return *this = *this * other; }

  FW_INLINE friend Flags operator<(Packs a, Packs b) {
    return FW_BY_PARTS(Flags, native::less(a.parts[k], b.parts[k]));
  }
  FW_INLINE friend Flags operator>(Packs a, Packs b) { return b < a; }
  FW_INLINE friend Flags operator<=(Packs a, Packs b) {
    return FW_BY_PARTS(Flags, native::at_most(a.parts[k], b.parts[k]));
  }
  FW_INLINE friend Flags operator==(Packs a, Packs b) {
    return FW_BY_PARTS(Flags, native::equal(a.parts[k], b.parts[k]));
  }

  FW_INLINE friend Packs select(Flags condition, Packs yes, Packs no) {
    return FW_BY_PARTS(Packs, native::blend(condition.parts[k], yes.parts[k], no.parts[k]));
  }
  FW_INLINE friend Packs lesser(Packs a, Packs b) { return select(a < b, a, b); }
  FW_INLINE friend Packs greater(Packs a, Packs b) { return select(a > b, a, b); }
  FW_INLINE friend Packs magnitude(Packs a) {
    return FW_BY_PARTS(Packs, native::Doubles(native::Bits(a.parts[k]) & (~std::uint64_t{0} >> 1)));
  }
  FW_INLINE friend Packs root(Packs a) { return FW_BY_PARTS(Packs, native::root(a.parts[k])); }
  FW_INLINE friend Packs reciprocal(Packs a) { return FW_BY_PARTS(Packs, native::reciprocal(a.parts[k])); }
  FW_INLINE friend Packs reciprocal_root(Packs a) { return FW_BY_PARTS(Packs, native::reciprocal_root(a.parts[k])); }
  FW_INLINE friend Packs natural_exp(Packs a) { return FW_BY_PARTS(Packs, native::natural_exp(a.parts[k])); }
  FW_INLINE friend Packs natural_log(Packs a) { return FW_BY_PARTS(Packs, native::natural_log(a.parts[k])); }
  FW_INLINE friend Packs raise(Packs a, double exponent) {
    return FW_BY_PARTS(Packs, native::raise(a.parts[k], exponent));
  }
};

#undef FW_BY_PARTS

/// One register.
using Pack = Packs<1>;

FW_INLINE Pack to_pack(native::Doubles values) {
  Pack pack;
  pack.parts[0] = values;
  return pack;
}

FW_INLINE Pack load(const double* source) {
  native::Doubles values;
  __builtin_memcpy(&values, source, sizeof values);
  return to_pack(values);
}

FW_INLINE void store(Pack pack, double* destination) {
  const native::Doubles values = pack.parts[0];
  __builtin_memcpy(destination, &values, sizeof values);
}

FW_INLINE double sum_lanes(Pack pack) {
  double total = 0;
  for (int lane = 0; lane < lanes; ++lane) total += pack.lane(lane);
  return total;
}

/// A whole number in each lane. As with a bool, adding a mask adds 1 where it is set.
struct IntPack {
  native::Ints values;

  FW_INLINE friend IntPack operator+(IntPack a, IntPack b) { return {a.values + b.values}; }
  FW_INLINE friend IntPack operator+(IntPack a, Mask<1> mask) { return {native::count(a.values, mask.parts[0])}; }
};

FW_INLINE IntPack whole_root(Pack x) { return {native::whole_root(x.parts[0])}; }

/// Calls take(i, the pack of rows[lane][i]) for each i in [0, length).
template <class Take>
FW_INLINE void rows_to_lanes(const double* const (&rows)[lanes], int length, Take take) {
  int i = 0;
  for (; i + lanes <= length; i += lanes) {
    native::Doubles square[lanes];
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) square[lane] = load(rows[lane] + i).parts[0];
    native::transpose(square);
    FW_UNROLL
    for (int k = 0; k < lanes; ++k) take(i + k, to_pack(square[k]));
  }
  for (; i < length; ++i) {
    Pack pack = 0.0;
    for (int lane = 0; lane < lanes; ++lane) pack.set_lane(lane, rows[lane][i]);
    take(i, pack);
  }
}

/// Sets rows[lane][i] to that lane of give(i), for each i in [0, length) in order.
template <class Give>
FW_INLINE void lanes_to_rows(double* const (&rows)[lanes], int length, Give give) {
  int i = 0;
  for (; i + lanes <= length; i += lanes) {
    native::Doubles square[lanes];
    FW_UNROLL
    for (int k = 0; k < lanes; ++k) square[k] = give(i + k).parts[0];
    native::transpose(square);
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) store(to_pack(square[lane]), rows[lane] + i);
  }
  for (; i < length; ++i) {
    const Pack pack = give(i);
    for (int lane = 0; lane < lanes; ++lane) rows[lane][i] = pack.lane(lane);
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
