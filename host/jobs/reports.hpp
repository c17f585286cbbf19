// Each job's report.html.
#pragma once

#include "facewright/jobs.hpp"
#include "host/io/output_folder.hpp"
#include "host/jobs/workload.hpp"

namespace facewright::jobs {

/// A job's files, and its report.
std::vector<std::string> with_report(std::vector<std::string> files);

/// The page shows the outcome's notes, so each of these comes once they are complete.
void write_report(const io::OutputFolder& folder, const Workload& work, const SizeOutcome& outcome);
void write_report(const io::OutputFolder& folder, const Workload& work, const AssignOutcome& outcome);
void write_report(const io::OutputFolder& folder, const Workload& work, const InspectOutcome& outcome);
void write_report(const io::OutputFolder& folder, const ModesOutcome& outcome, const Ranges& ranges);

}  // namespace facewright::jobs
