#include "host/io/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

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

const Unit& unit(Units units) { return all_units.at(std::to_underlying(units)); }

/// From a few points spread along the trace. Medians are swayed by no stylus slip, and by no second lap.
double breadth(std::span<const Point> seal) {
  std::array<double, 8> values{};
  const auto median = [&](auto measure) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = measure(seal[i * seal.size() / values.size()]);
    std::ranges::sort(values);
    return (values[values.size() / 2 - 1] + values[values.size() / 2]) / 2;
  };
  const Point centre{median([](Point p) { return p.x; }), median([](Point p) { return p.y; }),
                     median([](Point p) { return p.z; })};
  return 2 * median([&](Point p) { return distance(p, centre); });
}

}  // namespace

double mm_per(Units units) { return unit(units).mm; }

std::optional<Units> likely_units(double length, double usual_mm, double leeway) {
  const auto misfit = [&](Units units) { return std::abs(std::log(length * mm_per(units) / usual_mm)); };
  const Units likely = std::ranges::min(std::array{Units::mm, Units::cm, Units::m, Units::in}, {}, misfit);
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
