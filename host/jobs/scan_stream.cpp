#include "host/jobs/scan_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "facewright/error.hpp"
#include "host/io/text.hpp"
#include "host/jobs/seal_template.hpp"
#include "host/report/contact_sheet.hpp"

namespace facewright::jobs {
namespace {

struct ScanResult {
  ScanReport report;
  SealArea area;
  std::string card;
};

/// To 0.001 mm, so that the table of lines is short, and holds just what was sized.
void round_to_microns(std::vector<Point>& points) {
  const auto rounded = [](double mm) { return std::rint(1000 * mm) / 1000; };
  for (Point& p : points) p = {rounded(p.x), rounded(p.y), rounded(p.z)};
}

ScanResult draw_scan(const Executor& executor, const io::ScanFiles& files, Index place, const ReadOptions& reading,
                     const SealOptions& options, const ScanHook& on_scan) {
  ScanResult result{{files.id, (files.meshes.empty() ? files.landmarks : files.meshes).front().string()}};
  if (files.excluded) {
    result.report.fate = ScanFate::excluded;
    return result;
  }
  try {
    const io::Scan scan = io::read_scan(executor, files, reading);
    SealDrawing drawing = draw_seal(executor, scan.file.mesh, scan.landmarks, options);
    round_to_microns(drawing.area.seal);
    round_to_microns(drawing.area.delineators);
    if (on_scan) on_scan({place, files.id, scan.file.mesh, drawing, executor});
    result.card = report::drawn_card(files.id, drawing);
    result.report.quality = drawing.quality;
    result.area = std::move(drawing.area);
  } catch (const InputError& error) {
    result.report.fate = ScanFate::set_aside;
    result.report.reason = error.what();
    result.card = report::set_aside_card(files.id, error.what());
  }
  return result;
}

void keep_result(ScanResult result, DrawnScans& drawn) {
  ScanReport& report = result.report;
  Population& population = drawn.population;
  if (report.fate == ScanFate::set_aside) population.rejected.push_back({report.face, report.file, 0, report.reason});
  if (report.fate == ScanFate::drawn) {
    report.row = std::ssize(population.faces);
    population.add(report.face, result.area);
    population.faces.back().file = static_cast<int>(population.files.size());
    population.files.push_back(report.file);
  }
  drawn.reports.push_back(std::move(report));
}

std::vector<std::string> notes_on_scans(const io::ScanFolder& folder, std::span<const ScanReport> reports) {
  std::vector<std::string> notes;
  if (const Index doubtful = count_flagged(reports); doubtful > 0) {
    notes.push_back(fmt::format("{} of the lines may be off; they come first on the contact sheet", doubtful));
  }
  if (const Index excluded = std::ranges::count(reports, ScanFate::excluded, &ScanReport::fate); excluded > 0) {
    notes.push_back(fmt::format("subjects.csv excludes {} of the scans", excluded));
  }
  if (!folder.unknown_exclusions.empty()) {
    notes.push_back(fmt::format("no scan has {} of the IDs that subjects.csv excludes, such as {}",
                                folder.unknown_exclusions.size(), io::excerpt(folder.unknown_exclusions.front())));
  }
  return notes;
}

std::span<const io::ScanFiles> chosen_scans(const FolderJob& job, const io::ScanFolder& folder,
                                            const ScanRequest& request) {
  if (!request.face) return folder.scans;
  const auto found = std::ranges::find(folder.scans, *request.face, &io::ScanFiles::id);
  if (found != folder.scans.end()) return {found, 1};
  throw InputError(fmt::format("{} has no scan with the ID {}", job.population.string(), io::excerpt(*request.face)));
}

}  // namespace

Index count_flagged(std::span<const ScanReport> reports) {
  return std::ranges::count_if(reports, [](const ScanReport& each) { return !describe_doubts(each.quality).empty(); });
}

DrawnScans draw_scans(const Executor& executor, const FolderJob& job, const io::ScanFolder& folder,
                      const ScanRequest& request, std::optional<io::OutputFile> sheet) {
  const std::span<const io::ScanFiles> scans = chosen_scans(job, folder, request);
  const SealOptions options = load_seal_options(executor, job, folder);
  const Executor one_thread = executor.one_thread();
  const Index threads = executor.workers().threads(), count = std::ssize(scans);
  const Index batch = request.just_one ? 1 : batch_scans_per_thread * threads;

  DrawnScans drawn{.options = options};
  if (!request.just_one) drawn.population.points.reserve(count * (drawn_seal_points + standard_delineators));
  if (sheet) sheet->write(report::contact_sheet_start());
  for (Index first = 0; first < count && !(request.just_one && !drawn.population.faces.empty()); first += batch) {
    executor.report({"drawing seal lines", first, count});
    std::vector<ScanResult> results(std::min(batch, count - first));
    std::atomic<Index> next = first;
    executor.workers().for_each(std::ssize(results), [&](Index /*any*/) {
      one_thread.report({});
      // Scans are taken in order, so that the disk can fetch this thread's next one meanwhile.
      const Index place = next++;
      if (place + threads < count) std::ranges::for_each(scans[place + threads].meshes, io::read_ahead);
      results[place - first] = draw_scan(std::min(batch, count) == 1 ? executor : one_thread, scans[place], place,
                                         job.reading, options, request.on_scan);
    });
    for (ScanResult& result : results) {
      if (sheet) sheet->write(result.card);
      keep_result(std::move(result), drawn);
    }
  }
  if (sheet) {
    sheet->write(report::contact_sheet_end());
    sheet->close();
  }

  if (drawn.population.faces.empty()) {
    const std::vector<Rejection>& rejected = drawn.population.rejected;
    throw InputError(fmt::format(
        "no scan in {} gets a seal line; {}", job.population.string(),
        rejected.empty() ? "subjects.csv excludes those asked for" : "for example, " + describe(rejected.front())));
  }
  drawn.notes = notes_on_scans(folder, drawn.reports);
  return drawn;
}

}  // namespace facewright::jobs
