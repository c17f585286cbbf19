// The reports of modes and of the egg study.
#pragma once

#include "facewright/geostatistics.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

/// The kriged surface's parts on a grid. With no nodes, the page leaves them out.
struct RebuiltSurface {
  std::vector<Index> numbers;  ///< Of the modes
  ModeSeries modes;
  std::vector<Point> nodes;
  SurfaceParts parts;
};

std::string modes_page(const SurfaceModes& surface, const VariogramModel& model, TrendOrder trend,
                       const RebuiltSurface& rebuilt, const RunFacts& run);

/// The eggs are as egg_study gives them.
std::string egg_page(std::span<const Egg> eggs, const RunFacts& run);

}  // namespace facewright::report
