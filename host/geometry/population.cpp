#include "facewright/population.hpp"

namespace facewright {

void Population::add(std::string id, const SealArea& area) {
  const auto append = [this](const std::vector<Point>& part) {
    const PointRange range{std::ssize(points), std::ssize(part)};
    points.insert(points.end(), part.begin(), part.end());
    return range;
  };
  faces.push_back({.id = std::move(id), .seal = append(area.seal), .delineators = append(area.delineators)});
}

}  // namespace facewright
