// Whole jobs, from files to files: what the commands of the same names run.
#pragma once

#include <filesystem>
#include <string>

#include "facewright/executor.hpp"
#include "facewright/inspection.hpp"
#include "facewright/io.hpp"
#include "facewright/sizing.hpp"
#include "facewright/synthesis.hpp"

namespace facewright {

/// What jobs that read a population and fill a folder share.
struct FolderJob {
  std::filesystem::path population;
  std::filesystem::path output;
  ReadOptions reading;
  ExecutorOptions execution;  ///< `expected_faces` is set from the population
};

struct SizeOutcome {
  Population population;
  Sizing sizing;
  std::string summary;  ///< The text of summary.json
};

struct InspectOutcome {
  Inspection inspection;
  std::string summary;  ///< The text of summary.json
};

/// Results appear in the output folder only once all are written. A failure leaves earlier ones whole.
SizeOutcome run_size(const FolderJob& job, const SizingOptions& options = {});
InspectOutcome run_inspect(const FolderJob& job, const InspectionOptions& options = {});

/// Such as "0.1.0".
std::string_view version();

}  // namespace facewright
