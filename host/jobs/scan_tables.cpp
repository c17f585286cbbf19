#include "host/jobs/scan_tables.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "host/io/csv_writer.hpp"

namespace facewright {

std::string_view name(ScanFate fate) {
  return std::array{"drawn", "excluded", "set aside"}.at(std::to_underlying(fate));
}

SealFiles jobs::seal_files(const std::filesystem::path& lines) {
  // No two tables may share these files, since they vouch that a table was drawn and can be replaced.
  const std::filesystem::path stem =
      lines.extension() == ".csv" ? std::filesystem::path(lines).replace_extension() : lines;
  const auto beside = [&](const char* ending) { return stem.native() + ending; };
  return {lines, beside(".quality.csv"), beside(".rejected.csv"), beside(".sheet.html")};
}

void jobs::write_quality_table(const Executor& executor, io::OutputFile file, std::span<const ScanReport> reports) {
  constexpr std::string_view header =
      "face,status,flags,perimeter_mm,off_surface_rms_mm,off_surface_max_mm,bridged_mm,roughness_mm,rough_mm,"
      "landmark_gap_mm,landmark_shift_mm,asymmetry_mm,spikes";
  io::write_csv(executor, std::move(file), header, std::ssize(reports), [&](Index row, io::CsvText& csv) {
    const ScanReport& report = reports[row];
    const SealQuality& q = report.quality;
    std::array figures = {
        q.perimeter, q.off_surface_rms, q.off_surface_max, q.bridged,   q.roughness,
        q.rough,     q.landmark_gap,    q.landmark_shift,  q.asymmetry, static_cast<double>(q.spikes)};
    for (double& figure : figures) figure = report.fate == ScanFate::drawn ? std::rint(1000 * figure) / 1000 : NAN;
    csv.row(report.face, name(report.fate), report.fate == ScanFate::drawn ? describe_doubts(q) : report.reason,
            std::span<const double>(figures));
  });
}

}  // namespace facewright
