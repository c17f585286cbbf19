#include "host/jobs/mode_tables.hpp"

#include <fmt/core.h>

#include <numeric>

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
  io::write_csv(
      work.executor, std::move(file), "mode,eigenvalue,constant", std::ssize(modes), [&](Index row, io::CsvText& csv) {
        const auto& [number, eigenvalue, vector] = modes[row];
        const double constant = std::inner_product(vector.begin(), vector.end(), surface.residuals.values.begin(), 0.0);
        csv.row(number, eigenvalue, vector.empty() ? NAN : constant);
      });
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

std::pair<std::vector<Index>, ModeSeries> modes_with_vectors(const SurfaceModes& surface) {
  std::vector<Index> numbers;
  ModeSeries series{{}, {0, std::ssize(surface.points)}};
  for (const auto& [number, eigenvalue, vector] : numbered_modes(surface)) {
    if (vector.empty()) continue;
    numbers.push_back(number);
    series.values.push_back(eigenvalue);
    series.vectors.values.insert(series.vectors.values.end(), vector.begin(), vector.end());
    ++series.vectors.rows;
  }
  return {std::move(numbers), std::move(series)};
}

void write_mode_surfaces(const Executor& executor, io::OutputFile file, std::span<const Index> numbers,
                         std::span<const Point> places, const SurfaceParts& parts) {
  std::string header = "x,y,trend,plane";
  for (const Index number : numbers) header += fmt::format(",mode_{}", number);
  io::write_csv(executor, std::move(file), header + ",other_modes,sum", std::ssize(places),
                [&](Index place, io::CsvText& csv) {
                  std::vector<double> heights = {parts.trend[place], parts.plane[place]};
                  for (Index mode = 0; mode < parts.modes.rows; ++mode) heights.push_back(parts.modes(mode, place));
                  heights.push_back(parts.other_modes[place]);
                  csv.row(places[place].x, places[place].y, std::span<const double>(heights),
                          std::reduce(heights.begin(), heights.end()));
                });
}

std::vector<ResultFile<SurfaceModes>> mode_tables() {
  return {{"eigenvalues.csv", write_mode_values}, {"modes.csv", write_mode_vectors}};
}

}  // namespace facewright::jobs
