#include "host/jobs/workload.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "facewright/error.hpp"
#include "host/io/population_table.hpp"
#include "host/jobs/scan_tables.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::jobs {
namespace {

Executor open_device(ExecutorOptions options, Index expected_faces) {
  options.expected_faces = expected_faces;
  return Executor(options);
}

constexpr std::string_view drawn_lines = "seals.csv";

DrawnScans draw_into_folder(const Executor& executor, const FolderJob& job, const ScanRequest& request,
                            const io::OutputFolder& folder) {
  const SealFiles files = seal_files(drawn_lines);
  const io::ScanFolder scans = io::list_scans(executor.workers(), job.population, job.sealing.template_line);
  DrawnScans drawn = draw_scans(executor, job, scans, request, folder.create(files.sheet.native()));
  io::write_population_table(executor, folder.create(files.lines.native()), drawn.population);
  write_quality_table(executor, folder.create(files.quality.native()), drawn.reports);
  return drawn;
}

using Reader = std::function<DrawnScans(const Executor&)>;

Workload on_executor(DrawnScans faces, Executor executor) {
  return {std::move(faces.population), std::move(executor), std::move(faces.reports), std::move(faces.notes),
          std::move(faces.options)};
}

/// A GPU takes about a second to start, so one that was asked for by name starts while the file is read.
Workload read_while_gpu_starts(const FolderJob& job, const Reader& read) {
  const std::shared_future<Executor> gpu = std::async(std::launch::async, open_device, job.execution, 0);
  ExecutorOptions reading = job.execution;
  reading.device = Device::cpu;
  reading.on_progress = [&](const Progress& progress) {
    if (gpu.wait_for(std::chrono::seconds(0)) == std::future_status::ready) gpu.get();  // Throws if it failed
    if (job.execution.on_progress) job.execution.on_progress(progress);
  };
  DrawnScans faces = read(Executor(reading));
  return on_executor(std::move(faces), gpu.get());
}

Workload read_then_choose_device(const FolderJob& job, bool just_one, const Reader& read) {
  DrawnScans faces = read(open_device(job.execution, 0));
  const Index count = just_one ? 1 : std::ssize(faces.population.faces);
  return on_executor(std::move(faces), open_device(job.execution, count));
}

void round_as_a_digitiser_does(const Executor& executor, Array<Point>& points) {
  const auto rounded = [](double mm) { return std::rint(100 * mm) / 100; };
  executor.workers().for_ranges(std::ssize(points), 4096, [&](Index first, Index last) {
    for (Point& p : std::span(points).subspan(first, last - first)) p = {rounded(p.x), rounded(p.y), rounded(p.z)};
  });
}

}  // namespace

DrawnScans read_traces(const Executor& executor, const FolderJob& job) {
  if (job.sealing.line != SealingOptions{}.line || !job.sealing.template_line.empty()) {
    throw OptionError("--line and --template are for scans, and this population has none");
  }
  return {read_population(executor, job.population, job.reading)};
}

std::vector<std::string> with_scan_files(const FolderJob& job, std::vector<std::string> files) {
  const SealFiles drawn = seal_files(drawn_lines);
  if (io::holds_scans(job.population)) files.insert(files.end(), {drawn.lines, drawn.quality, drawn.sheet});
  return files;
}

Workload read_workload(const FolderJob& job, const ScanRequest& request, const io::OutputFolder& folder,
                       Stopwatch& stopwatch) {
  const bool is_scans = io::holds_scans(job.population);
  const Reader read = [&](const Executor& executor) {
    return is_scans ? draw_into_folder(executor, job, request, folder) : read_traces(executor, job);
  };
  Workload workload = job.execution.device == Device::cuda ? read_while_gpu_starts(job, read)
                                                           : read_then_choose_device(job, request.just_one, read);
  stopwatch.lap(is_scans ? "drawing" : "reading");
  return workload;
}

Workload simulate_workload(const SynthesisOptions& options, const ExecutorOptions& execution, Stopwatch& stopwatch) {
  const Executor executor = open_device(execution, options.count);
  Population population = synthesise_population(executor, options);
  round_as_a_digitiser_does(executor, population.points);
  stopwatch.lap("simulating");
  return {std::move(population), executor};
}

bool is_simulated(std::string_view face) { return face.starts_with("simulated-"); }

bool is_simulated(const Population& population) {
  return std::ranges::any_of(population.faces, [](const Face& face) { return is_simulated(face.id); });
}

std::vector<std::string> notes_on(const Workload& workload) {
  std::vector<std::string> notes = workload.scan_notes;
  notes.append_range(workload.survey.notes);
  if (is_simulated(workload.population)) notes.emplace_back("these faces are simulated; they are not survey data");
  if (const std::string& reason = workload.executor.fallback_reason(); !reason.empty()) {
    notes.push_back("the CPU was used, because the GPU does not work: " + reason);
  }
  return notes;
}

}  // namespace facewright::jobs
