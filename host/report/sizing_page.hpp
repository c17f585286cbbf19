// The report of the `size`, `demo` and `assign` jobs.
#pragma once

#include <span>
#include <string>

#include "facewright/assignment.hpp"
#include "host/report/run_facts.hpp"
#include "host/seal/pooled_variograms.hpp"

namespace facewright::report {

/// What is left empty is left off the page.
struct SizingReport {
  const Sizing& sizing;
  const Population& population;
  RunFacts run = {};
  std::span<const double> weights = {};  ///< As in Survey
  PooledVariograms variograms = {};
  Html plugs = {};  ///< A paragraph on them, to go under the prototypes
  const PlugRanking* ranking = nullptr;
  const Population* library = nullptr;  ///< That of `ranking`

  /// Whether the faces are new to a saved system.
  bool is_assignment() const { return sizing.candidates.empty(); }
  bool is_of_one_face() const { return sizing.faces.size() == 1; }
  double weight(const SizedFace& face) const { return weights.empty() ? 1 : weights[face.face]; }
};

/// It stays under 5 MB, however many faces, sizes, groups and rejections there are.
std::string sizing_page(const SizingReport& report);

}  // namespace facewright::report
