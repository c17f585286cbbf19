#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/output_folder.hpp"
#include "host/io/population_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/staged_file.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/scan_tables.hpp"

namespace facewright {
namespace {

void refuse_to_replace_input(const std::filesystem::path& result, const FolderJob& job, const io::ScanFolder& folder) {
  std::error_code error;
  if (!std::filesystem::exists(result, error)) return;
  std::vector<std::filesystem::path> inputs = {folder.subjects, job.sealing.template_line, job.sealing.template_scan};
  for (const io::ScanFiles& scan : folder.scans) {
    inputs.append_range(scan.meshes);
    inputs.append_range(scan.landmarks);
  }
  for (const std::filesystem::path& input : inputs) {
    if (std::filesystem::equivalent(input, result, error)) {
      throw OptionError(fmt::format("the results would replace the input {}; choose another -o", input.string()));
    }
  }
}

/// Traced lines cannot be drawn again. Drawn ones have their quality figures beside them.
void refuse_to_replace_other_table(const SealFiles& files) {
  std::error_code error;
  const bool holds_data = std::filesystem::file_size(files.lines, error) > 0 && !error;
  if (holds_data && !std::filesystem::exists(files.quality, error)) {
    throw OptionError(
        fmt::format("{} is not from an earlier run of seal; remove it, or choose another -o", files.lines.string()));
  }
}

}  // namespace

SealOutcome run_seal(const FolderJob& job) {
  Stopwatch stopwatch;
  ExecutorOptions on_host = job.execution;
  on_host.device = Device::cpu;
  const Executor executor(on_host);
  const io::ScanFolder folder = io::list_scans(executor.workers(), job.population, job.sealing.template_line);
  const SealFiles files = jobs::seal_files(job.output);
  for (const auto& file : {files.lines, files.quality, files.rejected, files.sheet})
    refuse_to_replace_input(file, job, folder);
  refuse_to_replace_other_table(files);
  const io::StagedFile lines(files.lines), quality(files.quality), rejected(files.rejected), sheet(files.sheet);

  jobs::DrawnScans drawn = jobs::draw_scans(executor, job, folder, {}, sheet.create());
  stopwatch.lap("drawing");
  io::write_population_table(executor, lines.create(), drawn.population);
  jobs::write_quality_table(executor, quality.create(), drawn.reports);
  io::write_rejection_table(executor, rejected.create(), drawn.population.rejected);
  for (const io::StagedFile* file : {&quality, &rejected, &sheet, &lines}) file->commit();
  stopwatch.lap("writing");

  jobs::Workload work{std::move(drawn.population), executor, std::move(drawn.reports), std::move(drawn.notes)};
  const std::vector<std::string> notes = notes_on(work);
  const jobs::Json figures = {{"job", "seal"}, {"rejected", work.population.rejected.size()}};
  return {{io::json_text(summary_json(work, notes, stopwatch, {figures, jobs::source_json(job)})), notes},
          std::move(work.population),
          std::move(work.scans),
          files};
}

}  // namespace facewright
