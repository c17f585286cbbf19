// The report of the `modes` job.
#pragma once

#include <string>

#include "facewright/density.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

std::string modes_page(const SurfaceModes& surface, const Ranges& ranges, const RunFacts& run);

}  // namespace facewright::report
