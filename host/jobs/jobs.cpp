#include "facewright/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/output_folder.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/reports.hpp"
#include "host/jobs/surface_samples.hpp"
#include "host/jobs/tables.hpp"

namespace facewright {
namespace {

using jobs::Workload;

void refuse_if_set_aside(const Population& population, const std::string& face) {
  const auto rejection = std::ranges::find(population.rejected, face, &Rejection::face);
  if (rejection != population.rejected.end()) throw InputError(describe(*rejection));
}

void refuse_to_replace_real_data(const std::filesystem::path& file) {
  constexpr std::string_view simulated = "face,part,x,y,z\nsimulated-";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return;
  const io::InputFile earlier(file);
  std::string start(std::min(earlier.size(), std::ssize(simulated)), '\0');
  earlier.read(0, start);
  if (start.empty() || start == simulated) return;
  throw OptionError(fmt::format("{} is not a simulated population, and will not be replaced", file.string()));
}

}  // namespace

InspectOutcome run_inspect(const FolderJob& job, const InspectionOptions& options,
                           const std::optional<DensityOptions>& density) {
  Stopwatch stopwatch;
  validate(SizingOptions{.preparation = options.preparation, .ranges = options.ranges, .density = density});
  jobs::SurfaceSamples samples(job, options.preparation, density);
  const auto files = jobs::inspection_tables(density.has_value());
  io::OutputFolder folder(job.output, {"inspect", jobs::with_scan_files(job, jobs::with_report(names_of(files)))},
                          job.population);
  const Workload work = jobs::read_workload(
      job, {.just_one = true, .face = options.face, .on_scan = samples.keep_points()}, folder, stopwatch);

  InspectOutcome outcome;
  if (options.face) {
    refuse_if_set_aside(work.population, *options.face);
  } else {
    outcome.rejected = work.population.rejected;
  }
  outcome.inspection = inspect_face(work.executor, work.population, options);
  stopwatch.lap("inspecting");
  jobs::Json surface_figures = jobs::Json::object();
  if (density) {
    const std::string& face = outcome.inspection.face;
    outcome.surface =
        surface_modes(work.executor, samples.release_points(face), outcome.inspection.ranges, density->count);
    if (const Status status = outcome.surface->modes.status; status != Status::ok) {
      throw InputError(fmt::format("face {}: at {} mm, {}", face, density->step, describe(status)));
    }
    surface_figures["surface"] = jobs::figures_json(*outcome.surface);
    stopwatch.lap("modes");
  }
  for (const auto& [name, write] : files) write(work, outcome, folder.create(name));
  stopwatch.lap("writing");

  outcome.notes = notes_on(work);
  if (const auto delineators = std::ssize(outcome.inspection.oriented.delineators);
      delineators != standard_delineators) {
    outcome.notes.push_back(
        fmt::format("the face has {} delineators, not {}, so the first traced point was taken as the bridge",
                    delineators, standard_delineators));
  }
  jobs::write_report(folder, work, outcome);
  stopwatch.lap("report");
  outcome.summary = folder.commit(summary_json(work, outcome.notes, stopwatch,
                                               {jobs::figures_json(outcome.inspection), surface_figures,
                                                jobs::source_json(job), jobs::options_json(options, density)}));
  return outcome;
}

Outcome run_synth(const std::filesystem::path& file, const SynthesisOptions& options,
                  const ExecutorOptions& execution) {
  Stopwatch stopwatch;
  refuse_to_replace_real_data(file);
  ExecutorOptions on_host = execution;
  on_host.device = Device::cpu;
  const Workload work = jobs::simulate_workload(options, on_host, stopwatch);
  write_population(work.executor, work.population, file);
  stopwatch.lap("writing");

  const std::vector<std::string> notes = notes_on(work);
  return {io::json_text(summary_json(work, notes, stopwatch, {jobs::source_json(options)})), notes};
}

}  // namespace facewright
