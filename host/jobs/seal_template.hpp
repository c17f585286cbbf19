// The user's own line, from its file.
#pragma once

#include "facewright/jobs.hpp"
#include "host/io/scan_folder.hpp"

namespace facewright::jobs {

/// Reads the job's template and the scan that it was drawn on, if it has one. Throws InputError or OptionError.
SealOptions load_seal_options(const Executor& executor, const FolderJob& job, const io::ScanFolder& folder);

}  // namespace facewright::jobs
