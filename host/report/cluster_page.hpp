// The page of `cluster`.
#pragma once

#include "facewright/form_jobs.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

std::string cluster_page(const ClusterOutcome& outcome, std::string_view table_name, const RunFacts& run);

}  // namespace facewright::report
