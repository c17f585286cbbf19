#include "host/jobs/seal_template.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/population_table.hpp"

namespace facewright::jobs {
namespace {

/// The line is its first curve, or else its points. A population's first face gives its ID and its seal line.
LandmarkSet read_line_file(const Executor& executor, const FolderJob& job) {
  const std::filesystem::path& file = job.sealing.template_line;
  if (!io::is_population_table(file)) return read_landmarks(file, job.reading).front();
  const Population population = read_population(executor, file, job.reading);
  if (population.faces.size() + population.rejected.size() > 1) {
    throw InputError(fmt::format("{} holds more than one face, so it cannot be a template", file.string()));
  }
  const std::span<const Point> seal = population.seal(population.faces.front());
  return {.id = population.faces.front().id, .curves = {{seal.begin(), seal.end()}}};
}

std::vector<Point> line_of(const LandmarkSet& set) {
  if (!set.curves.empty()) return set.curves.front();
  std::vector<Point> line;
  for (const Landmark& point : set.landmarks) {
    if (point.position) line.push_back(*point.position);
  }
  return line;
}

/// The one that the user names; or the one with the line's ID; or the one with the longest ID that starts its file's
/// name.
io::ScanFiles scan_of_line(const Executor& executor, const SealingOptions& options, const io::ScanFolder& folder,
                           const std::string& id) {
  if (!options.template_scan.empty()) {
    if (std::filesystem::is_directory(options.template_scan)) throw OptionError("--template-scan must name one mesh");
    return io::list_scans(executor.workers(), options.template_scan, options.template_line).scans.front();
  }
  const std::string name = options.template_line.filename().string();
  const io::ScanFiles* named = nullptr;
  for (const io::ScanFiles& scan : folder.scans) {
    if (scan.id == id) return scan;
    if (name.starts_with(scan.id) && name.find_first_of("._- ", scan.id.size()) == scan.id.size()) named = &scan;
  }
  if (named != nullptr) return *named;
  throw OptionError(
      fmt::format("which scan was {} drawn on? Start its name with that scan's ID, or give --template-scan",
                  options.template_line.string()));
}

}  // namespace

SealOptions load_seal_options(const Executor& executor, const FolderJob& job, const io::ScanFolder& folder) {
  const SealingOptions& options = job.sealing;
  if (options.seal_template || options.template_line.empty()) return {options.line, options.seal_template};
  const LandmarkSet drawn = read_line_file(executor, job);
  const io::ScanFiles files = scan_of_line(executor, options, folder, drawn.id);
  try {
    const io::Scan scan = io::read_scan(executor, files, job.reading);
    const std::vector<Point> line = line_of(in_space_of_mesh(drawn, scan.file.space));
    return {.seal_template = make_seal_template(executor, scan.file.mesh, scan.landmarks, line)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("the template {}, on {}", options.template_line.string(),
                                 describe({files.id, "", 0, error.what()})));
  }
}

}  // namespace facewright::jobs
