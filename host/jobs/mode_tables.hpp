// What jobs write about the modes of one surface.
#pragma once

#include "host/jobs/tables.hpp"

namespace facewright::jobs {

/// eigenvalues.csv and modes.csv.
std::vector<ResultFile<SurfaceModes>> mode_tables();

}  // namespace facewright::jobs
