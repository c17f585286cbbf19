// A second pass over the scans, now that each has its size.
#pragma once

#include "host/jobs/workload.hpp"

namespace facewright::jobs {

/// One for each of Sizing::faces. Throws InputError if a scan has changed since its line was drawn.
std::vector<SkinGap> measure_skin_gaps(const FolderJob& job, const Workload& work, const Sizing& sizing);

}  // namespace facewright::jobs
