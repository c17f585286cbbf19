// Each job's report.html.
#pragma once

#include "facewright/jobs.hpp"
#include "host/io/output_folder.hpp"
#include "host/jobs/workload.hpp"
#include "host/report/run_facts.hpp"

namespace facewright::jobs {

/// A job's files, and its report.
std::vector<std::string> with_report(std::vector<std::string> files);

report::RunFacts facts_of(const Outcome& outcome, bool simulated);
void write_page(const io::OutputFolder& folder, std::string_view page);

/// The page shows the outcome's notes, so each of these comes once they are complete.
void write_report(const io::OutputFolder& folder, const Workload& work, const SizeOutcome& outcome);
void write_report(const io::OutputFolder& folder, const Workload& work, const AssignOutcome& outcome);
void write_report(const io::OutputFolder& folder, const Workload& work, const InspectOutcome& outcome);

}  // namespace facewright::jobs
