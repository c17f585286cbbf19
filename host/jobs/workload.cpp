#include "host/jobs/workload.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "kernels/core/workers.hpp"

namespace facewright::jobs {
namespace {

Executor open_device(ExecutorOptions options, Index expected_faces) {
  options.expected_faces = expected_faces;
  return Executor(options);
}

/// A GPU takes about a second to start, so one that was asked for by name starts while the file is read.
Workload read_while_gpu_starts(const FolderJob& job) {
  const std::shared_future<Executor> gpu = std::async(std::launch::async, open_device, job.execution, 0);
  ExecutorOptions reading = job.execution;
  reading.device = Device::cpu;
  reading.on_progress = [&](const Progress& progress) {
    if (gpu.wait_for(std::chrono::seconds(0)) == std::future_status::ready) gpu.get();  // Throws if it failed
    if (job.execution.on_progress) job.execution.on_progress(progress);
  };
  return {read_population(Executor(reading), job.population, job.reading), gpu.get()};
}

Workload read_then_choose_device(const FolderJob& job, Scope scope) {
  Population population = read_population(open_device(job.execution, 0), job.population, job.reading);
  const Index faces = scope == Scope::every_face ? std::ssize(population.faces) : 1;
  return {std::move(population), open_device(job.execution, faces)};
}

void round_as_a_digitiser_does(const Executor& executor, Array<Point>& points) {
  const auto rounded = [](double mm) { return std::rint(100 * mm) / 100; };
  executor.workers().for_ranges(std::ssize(points), 4096, [&](Index first, Index last) {
    for (Point& p : std::span(points).subspan(first, last - first)) p = {rounded(p.x), rounded(p.y), rounded(p.z)};
  });
}

}  // namespace

Workload read_workload(const FolderJob& job, Scope scope, Stopwatch& stopwatch) {
  Workload workload =
      job.execution.device == Device::cuda ? read_while_gpu_starts(job) : read_then_choose_device(job, scope);
  stopwatch.lap("reading");
  return workload;
}

Workload simulate_workload(const SynthesisOptions& options, const ExecutorOptions& execution, Stopwatch& stopwatch) {
  const Executor executor = open_device(execution, options.count);
  Population population = synthesise_population(executor, options);
  round_as_a_digitiser_does(executor, population.points);
  stopwatch.lap("simulating");
  return {std::move(population), executor};
}

bool is_simulated(const Population& population) {
  return std::ranges::any_of(population.faces, [](const Face& face) { return face.id.starts_with("simulated-"); });
}

std::vector<std::string> notes_on(const Workload& workload) {
  std::vector<std::string> notes;
  if (is_simulated(workload.population)) notes.emplace_back("these faces are simulated; they are not survey data");
  if (const std::string& reason = workload.executor.fallback_reason(); !reason.empty()) {
    notes.push_back("the CPU was used, because the GPU does not work: " + reason);
  }
  return notes;
}

}  // namespace facewright::jobs
