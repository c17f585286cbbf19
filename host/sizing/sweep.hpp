// Making a system for a number of sizes, or for each of several.
#pragma once

#include "host/sizing/issuing.hpp"

namespace facewright {

struct Design {
  SizingSystem system;
  const Features* features;  ///< Those that won
  Candidate winning;
  std::vector<Candidate> candidates;
  std::vector<std::string> notes;
  Choices held_out;  ///< Empty until it is cross-validated
};

/// `settled` is as for make_system. Throws OptionError if the faces cannot make that many sizes.
Design design_system(Cohort& cohort, std::span<const Features> sets, const SizingSystem& settled, int sizes,
                     Stopwatch& stopwatch);

/// The numbers of sizes that the options call for.
SizeRange sizes_to_try(const SizingOptions& options);

/// Adds a step for each number that can be made, and returns the design that the options pick.
Design sweep_sizes(Cohort& cohort, std::span<const Features> sets, const SizingSystem& settled,
                   std::vector<SweepStep>& steps, Stopwatch& stopwatch);

}  // namespace facewright
