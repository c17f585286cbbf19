// Experimental variograms along x and y, and the spherical model fitted to them.
#pragma once

#include <cstdint>

#include "kernels/math/sets.hpp"
#include "kernels/math/trend.hpp"

namespace facewright::kernels::inline FW_TARGET {

/// A bin is one integer: its pair count in the high bits, and below that its sum of squared differences in fixed point.
/// A pair then costs one addition, and their order cannot change the result.
using Tally = std::uint64_t;

/// The bins of the x and y windows alternate. The last two take the pairs that are too far apart.
inline constexpr int tally_slots = 2 * (variogram_lags + 1);

class TallyFormat {
 public:
  /// The squared differences of all pairs sum to exactly count² · sill, which sets the scale. With 150 points a unit
  /// is 4e-11 of the sill.
  FW_INLINE TallyFormat(int count, double sill) {
    while ((Tally{1} << (64 - sum_bits_)) <= static_cast<Tally>(triangle(count))) --sum_bits_;
    units_per_square_ = static_cast<double>(Tally{1} << (sum_bits_ - 1)) / (sill * count * count);
  }

  /// Adding 2⁵² rounds a number to a whole one in the low bits of its mantissa. Those bits plus bias() are the tally.
  template <class Value>
  FW_INLINE Value encode(Value difference) const {
    return square(difference) * units_per_square_ + 0x1p52;
  }
  FW_INLINE Tally bias() const { return (Tally{1} << sum_bits_) - (Tally{0x433} << 52); }

  FW_INLINE double pairs(Tally tally) const { return static_cast<int>(tally >> sum_bits_); }
  /// Pairs times semivariance.
  FW_INLINE double half_squares(Tally tally) const {
    return static_cast<double>(static_cast<Index>(tally & ((Tally{1} << sum_bits_) - 1))) * (0.5 / units_per_square_);
  }

 private:
  int sum_bits_ = 52;
  double units_per_square_;
};

/// The slot of a pair of points that lie (dx, dy) apart.
template <class Value>
FW_INLINE auto tally_slot(Value dx, Value dy) {
  const Value along = square(dx);
  const Value across = square(dy);
  const auto lag = whole_root(lesser(along + across, Value(1.0 * variogram_lags * variogram_lags)));
  return lag + lag + (across > along);
}

/// How much the spherical model with range a = 1/t lowers Σ pairs · (γ/sill - model)² against a pure sill. Only bins
/// inside the range count, and over them it is a polynomial in t, so a scan over all ranges costs one pass.
class Misfit {
 public:
  FW_INLINE void include(double lag, double pairs, double weighted_semivariance) {
    const double lag2 = square(lag);
    const double lag3 = lag2 * lag;
    c0_ += 2 * weighted_semivariance - pairs;
    c1_ -= 3 * weighted_semivariance * lag;
    c2_ += 2.25 * pairs * lag2;
    c3_ += weighted_semivariance * lag3;
    c4_ -= 1.5 * pairs * square(lag2);
    c6_ += 0.25 * pairs * square(lag3);
  }
  FW_INLINE double value(double t) const { return c0_ + t * (c1_ + t * (c2_ + t * (c3_ + t * (c4_ + t * t * c6_)))); }
  FW_INLINE double slope(double t) const {
    return c1_ + t * (2 * c2_ + t * (3 * c3_ + t * (4 * c4_ + t * t * 6 * c6_)));
  }

 private:
  double c0_ = 0, c1_ = 0, c2_ = 0, c3_ = 0, c4_ = 0, c6_ = 0;
};

/// The range of least misfit, between the first and last occupied bins. 0 if there are none.
FW_ROUTINE double fit_range(Strided<const Tally> bins, const TallyFormat& format, double sill) {
  constexpr int bisections = 14;
  int first = 0;
  int last = variogram_lags - 1;
  while (last >= 0 && bins[last] == 0) --last;
  if (last < 0) return 0;
  while (bins[first] == 0) ++first;

  const double per_sill = 1 / sill;
  const auto include = [&](Misfit& misfit, int bin) {
    misfit.include(bin + 0.5, format.pairs(bins[bin]), format.half_squares(bins[bin]) * per_sill);
  };
  Misfit misfit;
  double lowest = infinity;
  int best = first;
  bool falling = false;
  for (int bin = first; bin <= last; ++bin) {
    const double t = reciprocal(bin + 0.5);
    if (const double value = misfit.value(t); value < lowest) {
      lowest = value;
      best = bin;
      falling = misfit.slope(t) >= 0;
    }
    include(misfit, bin);
  }

  // The misfit is smooth, so its slope at the best bin centre tells on which side the minimum lies.
  const int below = falling ? best : best - 1;
  if (below == last) return last + 0.5;
  misfit = {};
  for (int bin = first; bin <= below; ++bin) include(misfit, bin);
  double low = 1 / (below + 1.5);
  double high = 1 / (below + 0.5);
  for (int step = 0; step < bisections; ++step) {
    const double middle = 0.5 * (low + high);
    const bool rising = misfit.slope(middle) > 0;
    low = rising ? low : middle;
    high = rising ? middle : high;
  }
  const double from = misfit.slope(low);
  const double to = misfit.slope(high);
  return 1 / (from < 0 && to > 0 ? low + (high - low) * from / (from - to) : high);
}

struct StructureSpace {
  /// Lets a vector that starts at the last point stay in bounds.
  static constexpr int overhang = 8;

  template <class Memory>
  FW_INLINE StructureSpace(Memory& memory, int capacity)
      : tallies(memory.template take<Tally>(tally_slots)),
        x(memory.template take<double>(capacity + overhang)),
        y(memory.template take<double>(capacity + overhang)),
        residuals(memory.template take<double>(capacity + overhang)) {}

  Tally* tallies;
  double *x, *y, *residuals;
};

/// tally_pairs(count, format) is the device's way to add every pair of points in the space to its tallies.
template <class Team, class TallyPairs>
FW_ROUTINE void analyse(const Team& team, const StructureTask& task, Index set, const StructureSpace& space,
                        TallyPairs tally_pairs) {
  const int count = size_of(task.sets, set);
  const auto* points = reinterpret_cast<const Point*>(coordinates_of(task.sets, set));
  auto [status, sill] = remove_trend(team, points, count, task.least_sill, space.residuals);
  const TallyFormat format(count, status == Status::ok ? sill : 1);

  Ranges ranges;
  if (status == Status::ok) {
    FW_SHARE(team, slot, tally_slots) space.tallies[slot] = 0;
    FW_SHARE(team, i, count) {
      space.x[i] = points[i].x;
      space.y[i] = points[i].y;
    }
    team.sync();
    tally_pairs(count, format);
    team.sync();
    FW_SHARE(team, window, 2) {
      const double range = fit_range({space.tallies + window, 2}, format, sill);
      ranges = {window == 0 ? range : ranges.x, window == 1 ? range : ranges.y};
    }
    ranges = {sum(team, ranges.x), sum(team, ranges.y)};
    if (ranges.x == 0 || ranges.y == 0) status = Status::no_pairs;
  }

  const bool ok = status == Status::ok;
  if (team.rank() == 0) {
    task.structures[set] = ok ? Structure{sill, ranges.x, ranges.y, status} : Structure{0, 0, 0, status};
    if (task.sills != nullptr) task.sills[set] = ok ? sill : 0;
  }
  if (task.residuals != nullptr) {
    double* residuals = task.residuals + set * task.sets.capacity;
    FW_SHARE(team, i, task.sets.capacity) residuals[i] = ok && i < count ? space.residuals[i] : 0;
  }
  if (task.variograms != nullptr) {
    FW_SHARE(team, bin, 2 * variogram_lags) {
      const Tally tally = ok ? space.tallies[2 * (bin % variogram_lags) + bin / variogram_lags] : 0;
      const double pairs = format.pairs(tally);
      task.variograms[set * 2 * variogram_lags + bin] = {pairs, format.half_squares(tally) / greater(pairs, 1.0)};
    }
  }
}

}  // namespace facewright::kernels::inline FW_TARGET
