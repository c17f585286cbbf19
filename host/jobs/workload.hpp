// A population, and the executor that suits it.
#pragma once

#include <string>
#include <vector>

#include "facewright/jobs.hpp"
#include "host/jobs/stopwatch.hpp"

namespace facewright::jobs {

struct Workload {
  Population population;
  Executor executor;
};

/// Whether a job computes on all of its population or on one face, which decides if a GPU repays its start-up.
enum class Scope { every_face, one_face };

Workload read_workload(const FolderJob& job, Scope scope, Stopwatch& stopwatch);
Workload simulate_workload(const SynthesisOptions& options, const ExecutorOptions& execution, Stopwatch& stopwatch);

/// Whether any face came from synthesise_population, here or by way of a file.
bool is_simulated(const Population& population);

/// That the faces are simulated, or that a GPU was passed over.
std::vector<std::string> notes_on(const Workload& workload);

}  // namespace facewright::jobs
