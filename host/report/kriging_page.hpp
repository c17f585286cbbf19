// The report of krige.
#pragma once

#include "facewright/kriging_jobs.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

/// With no values, the page has no maps.
struct KrigedMap {
  std::vector<Point> nodes;
  Predictions values;
};

std::string kriging_page(const KrigeOutcome& outcome, const KrigeSettings& settings, const KrigedMap& map,
                         const RunFacts& run);

}  // namespace facewright::report
