#include "facewright/population.hpp"

#include <fmt/format.h>

namespace facewright {

void Population::add(std::string id, const SealArea& area) {
  const auto append = [this](const std::vector<Point>& part) {
    const PointRange range{std::ssize(points), std::ssize(part)};
    points.append_range(part);
    return range;
  };
  faces.push_back({.id = std::move(id), .seal = append(area.seal), .delineators = append(area.delineators)});
}

std::string describe(const Rejection& rejection, std::string_view noun) {
  std::string place = rejection.file;
  if (rejection.line > 0) place += fmt::format(", line {}", rejection.line);
  if (rejection.face.empty()) return fmt::format("{}: {}", place, rejection.reason);
  if (!place.empty()) place = fmt::format(" ({})", place);
  const std::string id = fmt::format("{:?}", rejection.face);  // Escaped, between quotes
  return fmt::format("{} {}{}: {}", noun, id.substr(1, id.size() - 2), place, rejection.reason);
}

}  // namespace facewright
