// The report of the `inspect` job.
#pragma once

#include <span>
#include <string>

#include "facewright/density.hpp"
#include "facewright/inspection.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::report {

struct InspectionReport {
  const Inspection& face;
  std::span<const Point> traced;  ///< Its seal line, before any preparation
  const std::optional<SurfaceModes>& surface;
  std::span<const Rejection> rejected;
  RunFacts run;
};

std::string inspection_page(const InspectionReport& report);

}  // namespace facewright::report
