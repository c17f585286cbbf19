// What a job writes about its scans.
#pragma once

#include <span>

#include "facewright/jobs.hpp"
#include "host/io/file.hpp"

namespace facewright::jobs {

/// The names that go with a table of lines: crew.quality.csv with crew.csv, and so on.
SealFiles seal_files(const std::filesystem::path& lines);

void write_quality_table(const Executor& executor, io::OutputFile file, std::span<const ScanReport> reports);

}  // namespace facewright::jobs
