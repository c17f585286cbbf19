#include "host/report/axis.hpp"

#include <algorithm>

#include "host/report/wording.hpp"

namespace facewright::report {
namespace {

std::vector<double> multiples_within(Interval range, double step) {
  constexpr double rounding = 1e-9;
  const double first = std::ceil(range.low / step - rounding);
  std::vector<double> multiples;
  for (int k = 0; first + k <= range.high / step + rounding; ++k) multiples.push_back((first + k) * step);
  return multiples;
}

std::vector<double> logarithmic_ticks(Interval powers, double wanted) {
  const bool has_room_between = 2 * powers.length() < wanted;
  const double stride = std::max(std::floor(powers.length() / wanted), 1.0);
  std::vector<double> values;
  for (const double power : multiples_within({powers.low - 1, powers.high}, stride)) {
    for (const double digit : {1, 2, 5}) {
      const double place = power + std::log10(digit);
      if (place >= powers.low && place <= powers.high && (digit == 1 || has_room_between))
        values.push_back(digit * std::pow(10, power));
    }
  }
  return values;
}

}  // namespace

void Interval::include(double value) {
  if (std::isfinite(value)) *this = {std::min(low, value), std::max(high, value)};
}

Scale::Scale(Axis axis, Interval drawn) : axis_(std::move(axis)) {
  // An axis that is shorter than this, for its values, would need more digits than a tick has room for.
  constexpr double margin = 0.05, least_length = 1e-7;
  const auto placed = [&](Interval values) {
    if (values.empty() || !axis_.logarithmic) return values;
    return Interval{std::log10(values.low), std::log10(values.high)};
  };
  const Interval kept = placed(axis_.covers), marks = placed(drawn);
  for (const Interval& part : {kept, marks}) {
    range_.include(part.low);
    range_.include(part.high);
  }
  if (range_.empty()) range_ = {0, 1};
  const bool is_point = range_.length() <= least_length * std::abs(range_.high);
  const double room = is_point ? std::max(1.0, margin * std::abs(range_.high)) : margin * range_.length();
  if (range_.low != kept.low) range_.low -= room;
  if (range_.high != kept.high || is_point) range_.high += room;
}

double Scale::share(double value) const {
  const double share = ((axis_.logarithmic ? std::log10(value) : value) - range_.low) / range_.length();
  return std::clamp(axis_.reversed ? 1 - share : share, 0.0, 1.0);
}

std::vector<Tick> Scale::ticks(double wanted) const {
  if (!axis_.ticks.empty() || axis_.title.empty()) return axis_.ticks;
  const auto evenly = [&](Interval range) {
    const auto about = [&](double count) {
      return multiples_within(range, std::max(round_step(range.length() / count), axis_.whole ? 1.0 : 0.0));
    };
    // A lone tick gives no scale.
    return about(about(wanted).size() < 2 ? 2 * wanted : wanted);
  };
  std::vector<double> values = axis_.logarithmic ? logarithmic_ticks(range_, wanted) : evenly(range_);
  if (axis_.logarithmic && values.size() < 2) values = evenly({std::pow(10, range_.low), std::pow(10, range_.high)});
  std::vector<Tick> ticks(values.size());
  std::ranges::transform(values, ticks.begin(), [](double value) { return Tick{value, significant(value, 9)}; });
  return ticks;
}

}  // namespace facewright::report
