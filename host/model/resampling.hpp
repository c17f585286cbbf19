// How sure a trajectory is, and whether two differ.
#pragma once

#include "host/model/age_smoother.hpp"

namespace facewright::model {

/// Gives the points their errors and regions. Each `stream` has its own random numbers.
void bootstrap(const Executor& executor, const AgeGroup& group, const GrowthOptions& options, int stream,
               std::span<TrajectoryPoint> points);

/// Gives the distances their p-values. The two lists of means are at the distances' ages.
void test_by_permutation(const Executor& executor, const std::array<const AgeGroup*, 2>& groups,
                         const std::array<std::vector<const AgeMean*>, 2>& means, const GrowthOptions& options,
                         int stream, GroupDistance& distance);

}  // namespace facewright::model
