// A population, and the executor that suits it.
#pragma once

#include <string>
#include <vector>

#include "facewright/jobs.hpp"
#include "host/io/output_folder.hpp"
#include "host/jobs/scan_stream.hpp"
#include "host/sizing/stopwatch.hpp"

namespace facewright::jobs {

struct Workload {
  Population population;
  Executor executor;
  std::vector<ScanReport> scans;  ///< Empty unless the population was drawn on scans
  std::vector<std::string> scan_notes;
  std::optional<SealOptions> sealing;
  Survey survey;
  std::vector<SurfaceGrid> surfaces;  ///< One for each face, if a density was asked for
};

/// For a population that is not scans. Throws OptionError if the job says how to draw on scans.
DrawnScans read_traces(const Executor& executor, const FolderJob& job);

/// A job's own files, and with them those that read_workload writes if the population is scans.
std::vector<std::string> with_scan_files(const FolderJob& job, std::vector<std::string> files);

/// Reads the population, or draws it on scans. For just one face, a GPU does not repay its start-up.
Workload read_workload(const FolderJob& job, const ScanRequest& request, const io::OutputFolder& folder,
                       Stopwatch& stopwatch);
Workload simulate_workload(const SynthesisOptions& options, const ExecutorOptions& execution, Stopwatch& stopwatch);

/// Whether a face, or any of them, came from synthesise_population, here or by way of a file.
bool is_simulated(std::string_view face);
bool is_simulated(const Population& population);

/// That the faces are simulated, that a GPU was passed over, or that some scans need a look.
std::vector<std::string> notes_on(const Workload& workload);

}  // namespace facewright::jobs
