#include "host/jobs/mode_tables.hpp"

#include <fmt/core.h>

#include "host/io/csv_writer.hpp"

namespace facewright::jobs {
namespace {

struct NumberedMode {
  Index number;  ///< Its place in the whole spectrum, from 1
  double eigenvalue;
  std::span<const double> vector;
};

/// Largest magnitude first. On a small set the two ends overlap, and each mode comes once.
std::vector<NumberedMode> numbered_modes(const SurfaceModes& surface) {
  std::vector<NumberedMode> modes;
  const auto add = [&](Index number, const ModeSeries& series, Index k) {
    if (!modes.empty() && number <= modes.back().number) return;
    modes.push_back(
        {number, series.values[k], k < series.vectors.rows ? series.vectors.row(k) : std::span<const double>()});
  };
  const auto& [status, leading, global] = surface.modes;
  for (Index k = 0; k < std::ssize(leading.values); ++k) add(k + 1, leading, k);
  for (Index k = std::ssize(global.values) - 1; k >= 0; --k) add(std::ssize(surface.points) - 3 - k, global, k);
  return modes;
}

void write_mode_values(const Workload& work, const SurfaceModes& surface, io::OutputFile file) {
  const std::vector<NumberedMode> modes = numbered_modes(surface);
  io::write_csv(work.executor, std::move(file), "mode,eigenvalue", std::ssize(modes),
                [&](Index row, io::CsvText& csv) { csv.row(modes[row].number, modes[row].eigenvalue); });
}

void write_mode_vectors(const Workload& work, const SurfaceModes& surface, io::OutputFile file) {
  std::vector<NumberedMode> modes = numbered_modes(surface);
  std::erase_if(modes, [](const NumberedMode& mode) { return mode.vector.empty(); });
  std::string header = "x,y,z,residual";
  for (const NumberedMode& mode : modes) header += fmt::format(",mode_{}", mode.number);
  io::write_csv(work.executor, std::move(file), header, std::ssize(surface.points), [&](Index row, io::CsvText& csv) {
    const Point& point = surface.points[row];
    std::vector<double> fields = {point.x, point.y, point.z, surface.residuals.values[row]};
    for (const NumberedMode& mode : modes) fields.push_back(mode.vector[row]);
    csv.row(std::span<const double>(fields));
  });
}

}  // namespace

std::vector<ResultFile<SurfaceModes>> mode_tables() {
  return {{"eigenvalues.csv", write_mode_values}, {"modes.csv", write_mode_vectors}};
}

}  // namespace facewright::jobs
