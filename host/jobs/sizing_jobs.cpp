// Making sizes, and giving them to new faces.
#include <fmt/format.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/population_table.hpp"
#include "host/io/subjects.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/plug_sizes.hpp"
#include "host/jobs/reports.hpp"
#include "host/jobs/skin_gaps.hpp"
#include "host/jobs/surface_samples.hpp"
#include "host/jobs/tables.hpp"

namespace facewright {
namespace {

using jobs::Workload;
using SizingFiles = std::vector<jobs::ResultFile<Sizing>>;

/// As when a column of fit tests was added to an earlier assignments.csv.
void refuse_to_replace(const std::filesystem::path& input, const FolderJob& job, std::span<const std::string> results) {
  for (const std::string& name : results) {
    if (std::error_code absent; std::filesystem::equivalent(input, job.output / name, absent)) {
      throw OptionError(
          fmt::format("{} is an input, and would be replaced; name another output folder", input.string()));
    }
  }
}

Survey survey_of(const Executor& executor, const FolderJob& job, const Population& population) {
  const std::filesystem::path file = job.subjects.empty() ? io::find_subjects_table(job.population) : job.subjects;
  const SurveyColumns& columns = job.columns;
  if (!file.empty()) return read_survey(executor, file, population, columns, job.reading);
  if (columns.weights.empty() && columns.fit_test.empty() && columns.by.empty()) return {};
  throw OptionError("--weights, --fit-test and --by name columns of a table: give it as --subjects");
}

Workload read_faces(const FolderJob& job, const PreparationOptions& preparation,
                    const std::optional<DensityOptions>& density, const io::OutputFolder& folder,
                    Stopwatch& stopwatch) {
  // Scans may take hours, so a fault in the table is found first.
  if (io::holds_scans(job.population)) survey_of(Executor({.device = Device::cpu, .threads = 1}), job, {});
  jobs::SurfaceSamples samples(job, preparation, density);
  Workload work = jobs::read_workload(job, {.on_scan = samples.keep_grids()}, folder, stopwatch);
  work.surfaces = samples.release_grids(work.population);
  work.survey = survey_of(work.executor, job, work.population);
  stopwatch.lap("reading");
  return work;
}

/// Adds what only a job can know to a new sizing, and returns all that the user should be told.
std::vector<std::string> complete(Sizing& sizing, const FolderJob& job, const Workload& work, Stopwatch& stopwatch) {
  stopwatch.lap(sizing.times);
  if (!work.scans.empty()) {
    sizing.skin_gaps = measure_skin_gaps(job, work, sizing);
    stopwatch.lap("skin gaps");
  }
  std::vector<std::string> notes = notes_on(work);
  notes.append_range(sizing.notes);
  return notes;
}

/// `load` is called only once the options and the folder have passed their checks.
SizeOutcome size_into_folder(const FolderJob& job, const SizingOptions& options, const SizingFiles& files,
                             const std::optional<PlugSettings>& plug_settings, const jobs::Json& source,
                             const std::function<Workload(const io::OutputFolder&, Stopwatch&)>& load) {
  Stopwatch stopwatch;
  validate(options);
  refuse_to_replace(job.subjects, job, names_of(files));
  io::OutputFolder folder(job.output, {"size", jobs::with_scan_files(job, jobs::with_report(names_of(files)))},
                          job.population);
  const jobs::SizePlugs plugs(job, plug_settings, folder);
  Workload work = load(folder, stopwatch);

  SizeOutcome outcome;
  outcome.sizing = size_population(work.executor, work.population, options, work.survey, work.surfaces);
  outcome.sizing.sealing = work.sealing;
  outcome.notes = complete(outcome.sizing, job, work, stopwatch);
  for (const auto& [name, write] : files) write(work, outcome.sizing, folder.create(name));
  stopwatch.lap("writing");
  const jobs::Json plug_figures = plugs.write(work, options.preparation, outcome);
  stopwatch.lap("plugs");
  jobs::write_report(folder, work, outcome);
  stopwatch.lap("report");

  outcome.summary = folder.commit(summary_json(
      work, outcome.notes, stopwatch,
      {jobs::figures_json(outcome.sizing), source, jobs::options_json(outcome.sizing.options), plug_figures}));
  outcome.population = std::move(work.population);
  return outcome;
}

SizingSystem adjusted(SizingSystem system, const AssignOptions& options, const SurveyColumns& columns) {
  SizingOptions& saved = system.options;
  // New fit tests outweigh the tolerance that the system was made with.
  if (options.tolerance || !columns.fit_test.empty()) saved.tolerance = options.tolerance;
  if (options.tolerance) system.limits = {*options.tolerance, system.limits.max_gap, ToleranceBasis::user};
  if (options.max_gap) system.limits.max_gap = saved.max_gap = options.max_gap;
  if (!saved.tolerance) saved.accommodate.reset();
  saved.preparation.mirror = options.mirror.value_or(saved.preparation.mirror);
  validate(saved);
  return system;
}

/// A line of another kind would fit no size.
FolderJob with_line_of(const SizingSystem& system, FolderJob job) {
  if (!system.sealing) return job;
  SealingOptions& sealing = job.sealing;
  if (!sealing.template_line.empty() ||
      (sealing.line != SealingOptions{}.line && sealing.line != system.sealing->line)) {
    throw OptionError("the system was made from scans, and draws its own line: leave out --line and --template");
  }
  sealing = {};
  if (io::holds_scans(job.population))
    sealing = {.line = system.sealing->line, .seal_template = system.sealing->seal_template};
  return job;
}

Population read_library(const Workload& work, const SizingSystem& system, FolderJob job,
                        const std::filesystem::path& library) {
  job.population = library;
  if (!io::holds_scans(library)) return read_population(work.executor, library, job.reading);
  job = with_line_of(system, std::move(job));
  if (work.sealing) job.sealing.seal_template = work.sealing->seal_template;
  const Executor on_host({.device = Device::cpu,
                          .threads = job.execution.threads,
                          .on_progress = job.execution.on_progress,
                          .stop = job.execution.stop});
  return jobs::draw_scans(on_host, job, io::list_scans(on_host.workers(), library), {}, {}).population;
}

/// A drawn line and a traced one lie in different places on the same face, and that counts as mismatch.
void note_unlike_lines(std::string_view others, bool are_scans, const Workload& work, std::vector<std::string>& notes) {
  if (are_scans == work.sealing.has_value()) return;
  notes.push_back(fmt::format(
      "{} come from {}, but these faces from {}; unless both follow the same seal line, mismatches are too large and "
      "the choice may be wrong",
      others, are_scans ? "scans" : "given lines", are_scans ? "given lines" : "scans"));
}

}  // namespace

SizeOutcome run_size(const FolderJob& job, const SizingOptions& options, const std::optional<PlugSettings>& plugs) {
  const auto read = [&](const io::OutputFolder& folder, Stopwatch& stopwatch) {
    return read_faces(job, options.preparation, options.density, folder, stopwatch);
  };
  return size_into_folder(job, options, jobs::sizing_tables(options), plugs, jobs::source_json(job), read);
}

SizeOutcome run_demo(const std::filesystem::path& output, const SynthesisOptions& synthesis,
                     const SizingOptions& options, const ExecutorOptions& execution,
                     const std::optional<PlugSettings>& plugs) {
  SizingFiles files = jobs::sizing_tables(options);
  files.push_back({"simulated-faces.csv", [](const Workload& work, const Sizing& /*sizing*/, io::OutputFile file) {
                     io::write_population_table(work.executor, std::move(file), work.population);
                   }});
  const auto simulate = [&](const io::OutputFolder& /*folder*/, Stopwatch& stopwatch) {
    return jobs::simulate_workload(synthesis, execution, stopwatch);
  };
  return size_into_folder({.output = output, .execution = execution}, options, files, plugs,
                          jobs::source_json(synthesis), simulate);
}

AssignOutcome run_assign(const std::filesystem::path& saved, const FolderJob& request, const AssignOptions& options) {
  Stopwatch stopwatch;
  const SizingSystem system = adjusted(read_system(saved), options, request.columns);
  const bool has_scanned_library = !options.library.empty() && io::holds_scans(options.library);
  FolderJob job = with_line_of(system, request);
  if (has_scanned_library && !io::holds_scans(job.population)) job.sealing = {};  // That line is for the library
  const std::optional<DensityOptions> density = needs_surfaces(system) ? system.options.density : std::nullopt;
  if (std::error_code absent;
      density && std::filesystem::exists(job.population, absent) && !io::holds_scans(job.population)) {
    throw InputError(fmt::format("the system in {} was made at scan density, so it needs scans", saved.string()));
  }
  const SizingFiles files = jobs::sizing_tables({.density = density});
  std::vector<std::string> names = jobs::with_scan_files(job, jobs::with_report(names_of(files)));
  if (!options.library.empty()) names.emplace_back("library.csv");
  for (const auto& input : {job.subjects, options.library}) refuse_to_replace(input, job, names);
  io::OutputFolder folder(job.output, {"assign", names}, job.population);
  Workload work = read_faces(job, system.options.preparation, density, folder, stopwatch);

  AssignOutcome outcome;
  outcome.sizing = assign_sizes(work.executor, system, work.population, work.survey, work.surfaces);
  outcome.notes = complete(outcome.sizing, job, work, stopwatch);
  if (jobs::is_simulated(system.sizes[0].representative))
    outcome.notes.emplace_back("the sizes were made from simulated faces");
  note_unlike_lines("the sizes", system.sealing.has_value(), work, outcome.notes);
  jobs::Json source = jobs::source_json(job);
  source["system"] = saved.string();
  if (!options.library.empty()) {
    outcome.library = read_library(work, system, request, options.library);
    note_unlike_lines("the library's plugs", has_scanned_library, work, outcome.notes);
    stopwatch.lap("reading the library");
    outcome.ranking = rank_plugs(work.executor, outcome.sizing, work.population, outcome.library, options.matches);
    stopwatch.lap("ranking plugs");
    for (Rejection rejection : outcome.ranking.rejected) {
      rejection.reason.insert(0, "in the library: ");
      outcome.sizing.rejected.push_back(std::move(rejection));
    }
    jobs::write_plug_ranking(work, outcome, folder.create("library.csv"));
    source["library"] = options.library.string();
  }
  for (const auto& [name, write] : files) write(work, outcome.sizing, folder.create(name));
  stopwatch.lap("writing");
  jobs::write_report(folder, work, outcome);
  stopwatch.lap("report");

  outcome.summary =
      folder.commit(summary_json(work, outcome.notes, stopwatch,
                                 {jobs::figures_json(outcome.sizing), source, jobs::options_json(system.options)}));
  outcome.population = std::move(work.population);
  return outcome;
}

}  // namespace facewright
