// The tables that `compare` writes.
#pragma once

#include "facewright/form_jobs.hpp"
#include "host/jobs/tables.hpp"

namespace facewright::jobs {

std::vector<ResultFile<CompareOutcome>> comparison_tables(CompareMethod method);

}  // namespace facewright::jobs
