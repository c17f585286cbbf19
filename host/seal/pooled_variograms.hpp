// The variograms of several faces as one.
#pragma once

#include <span>
#include <vector>

#include "facewright/inspection.hpp"

namespace facewright {

struct PooledVariograms {
  Index faces = 0;
  double sill = 0;  ///< The faces' mean. Each face's variograms are scaled to it, so that none outweighs the rest
  std::vector<DirectionalVariogram> variograms;  ///< As in Inspection
};

/// `faces` are places in the population. It passes over any that cannot be inspected, and stops early if they are
/// traced so finely that it already has pairs enough.
PooledVariograms pool_variograms(const Executor& executor, const Population& population, std::span<const Index> faces,
                                 const PreparationOptions& preparation);

}  // namespace facewright
