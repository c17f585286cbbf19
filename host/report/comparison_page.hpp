// The page of `compare`.
#pragma once

#include "facewright/form_jobs.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

struct ComparisonReport {
  const CompareOutcome& outcome;
  std::string name_a, name_b;
  bool scaled = false;
};

std::string comparison_page(const ComparisonReport& report, const RunFacts& run);

}  // namespace facewright::report
