#include "host/io/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "facewright/preparation.hpp"

namespace facewright {
namespace io {
namespace {

struct Unit {
  std::string_view name;
  double mm;
};

constexpr std::array<Unit, 4> all_units = {{{"mm", 1}, {"cm", 10}, {"m", 1000}, {"in", 25.4}}};
constexpr double least_breadth = 30;
constexpr double usual_breadth = 105;

const Unit& unit(Units units) { return all_units.at(static_cast<std::size_t>(units)); }

/// The median of a few chords across the loop, which no stylus slip can sway.
double breadth(std::span<const Point> seal) {
  std::array<double, 5> chords{};
  const std::size_t half = seal.size() / 2;
  for (std::size_t i = 0; i < chords.size(); ++i) {
    const std::size_t from = i * half / chords.size();
    chords[i] = distance(seal[from], seal[from + half]);
  }
  std::ranges::sort(chords);
  return chords[chords.size() / 2];
}

}  // namespace

double mm_per(Units units) { return unit(units).mm; }

std::optional<Units> likely_units(double length, double usual_mm, double leeway) {
  const auto misfit = [&](Units units) { return std::abs(std::log(length * mm_per(units) / usual_mm)); };
  const Units likely = std::ranges::min({Units::mm, Units::cm, Units::m, Units::in}, {}, misfit);
  return misfit(likely) < std::log(leeway) ? std::optional(likely) : std::nullopt;
}

std::string suggest_units(double mm, double usual_mm, Units assumed) {
  const std::optional<Units> likely = likely_units(mm / mm_per(assumed), usual_mm, 2);
  return likely ? fmt::format("the file seems to be in {0}, so give --units {0}", name(*likely))
                : "no choice of --units explains that";
}

std::string describe_wrong_units(std::span<const Point> seal, Units assumed) {
  if (std::ssize(seal) < min_seal_points) return {};
  const double mm = breadth(seal);
  if (mm >= least_breadth && mm < impossible_breadth) return {};
  return fmt::format("it is {:.4g} mm across, which is impossible for a face; {}", mm,
                     suggest_units(mm, usual_breadth, assumed));
}

}  // namespace io

std::string_view name(Units units) { return io::unit(units).name; }

}  // namespace facewright
