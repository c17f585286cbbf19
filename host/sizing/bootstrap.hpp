// How far tariffs might differ in another sample of people. The sizes stay as they are, as moulds do.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "facewright/fit.hpp"
#include "kernels/core/workers.hpp"

namespace facewright {

struct Respondent {
  double weight;  ///< Above 0
  int size;
  bool fits;
};

struct Shares {
  std::vector<Share> tariffs;
  Share fitted;
};

/// Percentile intervals, which no number of threads changes.
Shares bootstrap_shares(const kernels::Workers& workers, std::span<const Respondent> people, int sizes,
                        std::uint64_t seed);

}  // namespace facewright
