// The modes of a table of points.
#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/output_folder.hpp"
#include "host/io/point_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/mode_tables.hpp"
#include "host/jobs/reports.hpp"

namespace facewright {

ModesOutcome run_modes(const FolderJob& job, const Ranges& ranges, const ModeCount& count) {
  Stopwatch stopwatch;
  validate(ranges);
  validate(count);
  const auto files = jobs::mode_tables();
  std::vector<std::string> names = names_of(files);
  names.emplace_back("rejected.csv");
  io::OutputFolder folder(job.output, {"modes", jobs::with_report(names)}, job.population);

  const jobs::Workload work{{}, Executor(job.execution)};
  const std::string remedy =
      count.all ? fmt::format("for up to {}, give --count a number", max_mode_points) : "thin them out";
  io::PointTable table = io::read_point_table(work.executor, job.population, job.reading, most_points(count), remedy);
  stopwatch.lap("reading");

  ModesOutcome outcome;
  outcome.surface = surface_modes(work.executor, std::move(table.points), ranges, count);
  if (const Status status = outcome.surface.modes.status; status != Status::ok) {
    throw InputError(fmt::format("{}: {}", job.population.string(), describe(status)));
  }
  stopwatch.lap("modes");
  for (const auto& [name, write] : files) write(work, outcome.surface, folder.create(name));
  io::write_rejection_table(work.executor, folder.create(names.back()), {});
  stopwatch.lap("writing");

  outcome.notes = notes_on(work);
  std::ranges::move(table.notes, std::back_inserter(outcome.notes));
  jobs::write_report(folder, outcome, ranges);
  stopwatch.lap("report");
  outcome.summary = folder.commit(summary_json(work, outcome.notes, stopwatch,
                                               {{{"faces", 1}},
                                                jobs::figures_json(outcome.surface),
                                                jobs::source_json(job),
                                                jobs::options_json(ranges, count)}));
  return outcome;
}

}  // namespace facewright
