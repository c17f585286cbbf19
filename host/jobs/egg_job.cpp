// The thesis's egg study.
#include "host/io/csv_writer.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/point_jobs.hpp"
#include "host/jobs/reports.hpp"
#include "host/report/modes_page.hpp"

namespace facewright {

EggOutcome run_egg(const std::filesystem::path& output, const ExecutorOptions& execution) {
  Stopwatch stopwatch;
  io::OutputFolder folder(output, {"egg", jobs::with_report({"eggs.csv", "eigenvalues.csv", "rejected.csv"})});
  const jobs::Workload work{{}, Executor(execution)};
  EggOutcome outcome{{.notes = notes_on(work)}, egg_study(work.executor)};
  const std::vector<Egg>& eggs = outcome.eggs;
  stopwatch.lap("modes");

  io::write_csv(work.executor, folder.create("eggs.csv"), "egg,x,y,z", std::ssize(eggs),
                [&](Index egg, io::CsvText& csv) {
                  for (const auto& [x, y, z] : eggs[egg].points) csv.row(eggs[egg].name, x, y, z);
                });
  io::write_csv(work.executor, folder.create("eigenvalues.csv"), "egg,mode,eigenvalue", std::ssize(eggs),
                [&](Index egg, io::CsvText& csv) {
                  for (Index mode = 0; const double value : eggs[egg].eigenvalues)
                    csv.row(eggs[egg].name, ++mode, value);
                });
  io::write_rejection_table(work.executor, folder.create("rejected.csv"), {});
  jobs::write_page(folder, report::egg_page(eggs, jobs::facts_of(outcome, false)));
  stopwatch.lap("writing");

  jobs::Json figures = {{"faces", eggs.size()}};
  for (const Egg& egg : eggs) figures["leading_ratio"][egg.name] = egg.eigenvalues[0] / eggs[0].eigenvalues[0];
  outcome.summary = folder.commit(summary_json(work, outcome.notes, stopwatch, {figures}));
  return outcome;
}

}  // namespace facewright
