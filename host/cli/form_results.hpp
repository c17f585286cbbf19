// Comparisons and clusters, as a person reads them on a terminal.
#pragma once

#include "facewright/form_jobs.hpp"

namespace facewright::cli {

std::string show(const CompareOutcome& outcome);
std::string show(const ClusterOutcome& outcome);

}  // namespace facewright::cli
