#include "host/jobs/model_files.hpp"

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/rejection_table.hpp"
#include "host/io/subjects.hpp"
#include "host/io/text.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {

ScanSet open_scans(const Executor& executor, const std::filesystem::path& path, const ReadOptions& reading,
                   const std::filesystem::path& subjects) {
  const auto files = std::make_shared<std::vector<io::ScanFiles>>(io::list_scans(executor.workers(), path).scans);
  std::set<std::string> excluded;
  if (!subjects.empty()) excluded = io::exclusions(io::read_subjects(executor.workers(), subjects));
  std::erase_if(*files, [&](const io::ScanFiles& scan) { return scan.excluded || excluded.contains(scan.id); });
  if (files->empty()) throw InputError(fmt::format("the table of subjects excludes every scan in {}", path.string()));
  ScanSet scans;
  for (const io::ScanFiles& scan : *files) {
    scans.faces.push_back(scan.id);
    scans.files.push_back((scan.meshes.empty() ? scan.landmarks : scan.meshes).front().string());
  }
  const auto landmarked = [](io::Scan scan) {
    return LandmarkedScan{std::move(scan.file.mesh), scan.landmarks, scan.uses_nasion};
  };
  scans.landmarks = [=](Index scan) { return landmarked(io::read_scan_landmarks(files->at(scan), reading)); };
  scans.read = [=](const Executor& reader, Index scan) {
    return landmarked(io::read_scan(reader, files->at(scan), reading));
  };
  return scans;
}

namespace jobs {

Workload model_workload(ExecutorOptions options, Index scans) {
  constexpr Index sized_faces_for_a_scan = 30;  // Of like cost
  constexpr std::size_t usual_memory = std::size_t{4} << 30;
  options.expected_faces = sized_faces_for_a_scan * scans;
  Executor executor(options);
  if (executor.device() == Device::cuda || options.working_memory > 0 || !executor.fallback_reason().empty())
    return {{}, executor};
  options.device = Device::cpu;
  options.working_memory = std::clamp(executor.backend()->memory_limit() / 2, executor.working_memory(), usual_memory);
  return {{}, Executor(options)};
}

void write_face_tables(const Executor& executor, const io::OutputFolder& folder, std::span<const std::string> faces,
                       const Matrix& scores, std::span<const FaceFigures> figures,
                       std::span<const Rejection> rejected) {
  io::write_csv(executor, folder.create("scores.csv"), "face" + io::numbered_columns("pc", scores.columns), scores.rows,
                [&](Index row, io::CsvText& csv) { csv.row(faces[row], scores.row(row)); });
  io::write_csv(executor, folder.create("faces.csv"),
                "face,residual_mm,mahalanobis,percentile,rms_distance_mm,max_distance_mm,landmark_gap_mm,landmark_"
                "shift_mm,hole_percent,"
                "lacking_percent,filled_percent,flagged,doubts",
                scores.rows, [&](Index row, io::CsvText& csv) {
                  const auto& [quality, doubts, residual, mahalanobis, percentile] = figures[row];
                  csv.row(faces[row], residual, mahalanobis, percentile, quality.rms_distance, quality.max_distance,
                          quality.landmark_gap, quality.landmark_shift, quality.hole_percent, quality.lacking_percent,
                          quality.filled_percent, !doubts.empty(), doubts);
                });
  io::write_rejection_table(executor, folder.create("rejected.csv"), rejected);
}

Json count_faces(std::span<const std::string> faces, std::span<const FaceFigures> figures,
                 std::span<const Rejection> rejected, std::vector<std::string>& notes) {
  const auto is_doubtful = [](const FaceFigures& face) { return !face.doubts.empty(); };
  const auto flagged = std::ranges::count_if(figures, is_doubtful);
  if (const auto first = std::ranges::find_if(figures, is_doubtful); first != figures.end()) {
    notes.push_back(fmt::format("the correspondence may be poor for {} of the scans, which faces.csv flags; for {}, {}",
                                flagged, io::excerpt(faces[first - figures.begin()]), first->doubts));
  }
  return {{"faces", faces.size()}, {"flagged", flagged}, {"rejected", rejected.size()}};
}

Json scans_source_json(const FolderJob& job) {
  Json source = source_json(job);
  source["options"].erase("line");
  return source;
}

std::string mesh_name(std::string_view subfolder, std::string_view stem) {
  std::string name;
  for (const unsigned char c : stem) {
    const bool is_plain =
        c >= ' ' && !std::string_view(R"(/\%:*?"<>|)").contains(static_cast<char>(c)) && (c != '.' || !name.empty());
    name += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return fmt::format("{}/{}.ply", subfolder, name);
}

}  // namespace jobs
}  // namespace facewright
