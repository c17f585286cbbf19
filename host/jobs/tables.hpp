// The tables and arrays that jobs write.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "facewright/jobs.hpp"
#include "host/io/file.hpp"
#include "host/jobs/workload.hpp"

namespace facewright::jobs {

/// One file of a job's results. Its name is known before the computing, so that the folder can be checked first.
template <class Result>
struct ResultFile {
  std::string name;
  std::function<void(const Workload&, const Result&, io::OutputFile)> write;
};

template <class Result>
std::vector<std::string> names_of(const std::vector<ResultFile<Result>>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const ResultFile<Result>& file : files) names.push_back(file.name);
  return names;
}

std::vector<ResultFile<Sizing>> sizing_tables(const SizingOptions& options);
/// Those of them that are about fit.
std::vector<ResultFile<Sizing>> fit_tables(bool with_sweep);
void write_plug_ranking(const Workload& work, const AssignOutcome& outcome, io::OutputFile file);
std::vector<ResultFile<InspectOutcome>> inspection_tables(bool with_surface);

}  // namespace facewright::jobs
