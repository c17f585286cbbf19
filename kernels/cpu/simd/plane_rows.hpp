// Plane forms of a few landmarks, with no scaling. Turning one is so little work that putting it in a lane would cost
// more, so a register holds x, y, x, y of one form. Only the turns are found a form to a lane.
#pragma once

#include "kernels/cpu/simd/pack.hpp"
#include "kernels/cpu/simd/schedules.hpp"
#include "kernels/math/procrustes.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A form fills `Parts` registers, of which the last may overlap the one before.
template <int Parts>
class PlaneRows {
 public:
  PlaneRows(const double* forms, int landmarks, const double* target) : forms_(forms), columns_(2 * landmarks) {
    for (int lane = 0; lane < lanes; ++lane) is_new_[lane] = columns_ + lane >= Parts * lanes ? 1 : 0;
    for (int part = 0; part < Parts; ++part) target_[part] = part_of(target, part);
  }

  /// Sets `totals` to the sum of these forms as they lie on the target.
  void sum(Index first, Index last, double* totals) const {
    Doubles by_cosine[Parts] = {}, by_sine[Parts] = {};
    for (; first < last; first += chunk) {
      const int count = static_cast<int>(lesser(Index{chunk}, last - first));
      const Turns turns = find_turns<false>(first, count);
      for (int i = 0; i < count; ++i) {
        const double* const form = row(first + i);
        const Doubles origin = alternate(form[0], form[1]);  // So that a distant form loses no digits
        FW_UNROLL
        for (int part = 0; part < Parts; ++part) {
          const Doubles from = part_of(form, part) - origin;
          by_cosine[part] += turns.cosines[i] * from;
          by_sine[part] += turns.sines[i] * from;
        }
      }
    }
    FW_UNROLL
    for (int part = 0; part < Parts; ++part)
      store(to_pack(by_cosine[part] + quarter_turn(by_sine[part])), totals + start_of(part));
    double x = 0, y = 0;
    for (int i = 0; i < columns_; i += 2) x += totals[i], y += totals[i + 1];
    for (int i = 0; i < columns_; i += 2) totals[i] -= x * (2.0 / columns_), totals[i + 1] -= y * (2.0 / columns_);
  }

  void align(Index first, Index last, double* __restrict aligned, double* __restrict sizes,
             double* __restrict mismatch) const {
    for (; first < last; first += chunk) {
      const int count = static_cast<int>(lesser(Index{chunk}, last - first));
      const Turns turns = find_turns<true>(first, count);
      Doubles squares[chunk], gaps[chunk];
      for (int i = 0; i < count; ++i) {
        const Doubles centre = alternate(turns.x[i], turns.y[i]);
        squares[i] = gaps[i] = Doubles{};
        FW_UNROLL
        for (int part = 0; part < Parts; ++part) {
          const Doubles from = part_of(row(first + i), part) - centre;
          const Doubles to = turns.cosines[i] * from + quarter_turn(from, turns.sines[i]), gap = to - target_[part];
          store(to_pack(to), aligned + (first + i) * columns_ + start_of(part));
          squares[i] += counted(from, part) * from;
          gaps[i] += counted(gap, part) * gap;
        }
      }
      store_roots(squares, count, 1, sizes + first);
      store_roots(gaps, count, 2.0 / columns_, mismatch + first);
    }
  }

 private:
  using Doubles = native::Doubles;

  /// Enough forms that one's root and quotient need not be waited for.
  static constexpr int chunk = 32;

  struct Turns {
    double cosines[chunk], sines[chunk];
    double x[chunk], y[chunk];  ///< The centres
  };

  /// A form to a lane: the sums over its x and over its y.
  struct Totals {
    Pack x, y;
    FW_INLINE Pack both() const { return x + y; }
  };

  FW_INLINE static Doubles alternate(double x, double y) {
    Doubles pairs;
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) pairs[lane] = lane % 2 == 0 ? x : y;
    return pairs;
  }

  FW_INLINE static Doubles quarter_turn(Doubles points, double factor = 1) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) FW_INLINE_LAMBDA {
      return alternate(-1, 1) * factor * __builtin_shufflevector(points, points, (Lane ^ 1)...);
    }(std::make_integer_sequence<int, lanes>());
  }

  FW_INLINE static Totals totals_of(const Doubles* sums) {
    Doubles forms[lanes];
    FW_UNROLL
    for (int lane = 0; lane < lanes; ++lane) forms[lane] = sums[lane];
    native::transpose(forms);
    FW_UNROLL
    for (int lane = 2; lane < lanes; ++lane) forms[lane % 2] += forms[lane];
    return {to_pack(forms[0]), to_pack(forms[1])};
  }

  FW_INLINE const double* row(Index form) const { return forms_ + form * columns_; }

  FW_INLINE int start_of(int part) const { return part + 1 < Parts ? part * lanes : columns_ - lanes; }
  FW_INLINE Doubles part_of(const double* form, int part) const { return load(form + start_of(part)).parts[0]; }
  /// With zeros for what the part before also holds.
  FW_INLINE Doubles counted(Doubles values, int part) const { return part + 1 < Parts ? values : values * is_new_; }

  FW_INLINE static void store_roots(Doubles* squares, int count, double factor, double* roots) {
    int i = 0;
    for (; i + lanes <= count; i += lanes) store(root(totals_of(squares + i).both() * factor), roots + i);
    if (i == count) return;
    for (int spare = count; spare < i + lanes; ++spare) squares[spare] = Doubles{};
    const Pack rest = root(totals_of(squares + i).both() * factor);
    for (int lane = 0; i + lane < count; ++lane) roots[i + lane] = rest.lane(lane);
  }

  template <bool WithCentres>
  FW_INLINE Turns find_turns(Index first, int count) const {
    Turns turns;
    Pack alongs[chunk / lanes], acrosses[chunk / lanes];
    for (int group = 0; group < count; group += lanes) {
      Doubles along[lanes] = {}, across[lanes] = {}, sums[lanes] = {};
      FW_UNROLL
      for (int lane = 0; lane < lanes; ++lane) {
        const double* const form = row(first + lesser(group + lane, count - 1));
        FW_UNROLL
        for (int part = 0; part < Parts; ++part) {
          const Doubles from = part_of(form, part), target = counted(target_[part], part);
          along[lane] += from * target;
          across[lane] += from * quarter_turn(target, -1);
          sums[lane] += counted(from, part);
        }
      }
      alongs[group / lanes] = totals_of(along).both();
      acrosses[group / lanes] = totals_of(across).both();
      if constexpr (WithCentres) {
        const Totals centres = totals_of(sums);
        store(centres.x * (2.0 / columns_), turns.x + group);
        store(centres.y * (2.0 / columns_), turns.y + group);
      }
    }
    for (int group = 0; group < count; group += lanes) {
      const auto turn =
          best_rotation(SquareMatrix<Pack, 2>{{{alongs[group / lanes], acrosses[group / lanes]}, {0.0, 0.0}}});
      store(turn.entries[0][0], turns.cosines + group);
      store(turn.entries[1][0], turns.sines + group);
    }
    return turns;
  }

  const double* forms_;
  int columns_;
  Doubles target_[Parts];
  Doubles is_new_{};  ///< 1 in those lanes of an overlapping register that no other holds
};

/// Calls body(make), where make(forms, target) gives their PlaneRows. Or else returns false, if those do not suit.
template <int Parts = 1, class Body>
bool with_plane_rows(int landmarks, const Body& body) {
  constexpr int most_parts = 8;
  if constexpr (Parts > most_parts) {
    return false;
  } else {
    if (2 * landmarks < lanes) return false;
    if (2 * landmarks > Parts * lanes) return with_plane_rows<Parts + 1>(landmarks, body);
    body([=](const double* forms, const double* target) { return PlaneRows<Parts>(forms, landmarks, target); });
    return true;
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
