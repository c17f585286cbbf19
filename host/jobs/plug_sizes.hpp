// A plug for each size, among a sizing's results.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "facewright/jobs.hpp"
#include "host/io/output_folder.hpp"
#include "host/jobs/workload.hpp"

namespace facewright::jobs {

class SizePlugs {
 public:
  /// Checks the settings and the folder, before the computing. With no settings, no plug is made.
  SizePlugs(const FolderJob& job, const std::optional<PlugSettings>& settings, io::OutputFolder& folder);

  /// Adds the plugs to the folder, and their figures to the outcome. A size that allows none gets a note instead.
  /// Returns their part of the summary.
  nlohmann::ordered_json write(const Workload& work, const PreparationOptions& preparation, SizeOutcome& outcome) const;

 private:
  const FolderJob& job_;
  const std::optional<PlugSettings>& settings_;
  io::OutputFolder& folder_;
  PlugOptions options_;
};

}  // namespace facewright::jobs
