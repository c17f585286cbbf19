// Simulated populations, for trying and timing Facewright. They are not survey data.
#pragma once

#include <cstdint>

#include "facewright/executor.hpp"
#include "facewright/population.hpp"

namespace facewright {

inline constexpr Index max_synthetic_faces = 10'000'000;

struct SynthesisOptions {
  Index count = 1000;
  std::uint64_t seed = 1;  ///< Chooses the people. A person does not depend on `count`
  int take = 1;            ///< Another take traces the same people again, with fresh tremor and pose
  double spread = 1;       ///< Scales how much people differ
};

/// Varies the thesis's faces in size, proportion and feature, and traces each as a hand would, in a random pose.
/// Every ID begins with "simulated-".
Population synthesise_population(const Executor& executor, const SynthesisOptions& options = {});

}  // namespace facewright
