#include "host/io/csv_writer.hpp"
#include "host/io/population_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/mode_tables.hpp"

namespace facewright::jobs {
namespace {

template <SealArea Inspection::* Step>
void write_step(const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
  Population one;
  one.add(outcome.inspection.face, outcome.inspection.*Step);
  io::write_population_table(work.executor, std::move(file), one);
}

void write_residuals(const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
  const Inspection& inspection = outcome.inspection;
  const SealArea& area = inspection.oriented;
  const auto write_point = [&](Index row, io::CsvText& csv) {
    const bool is_seal = row < std::ssize(area.seal);
    const Point& point = is_seal ? area.seal[row] : area.delineators[row - std::ssize(area.seal)];
    csv.row(inspection.face, name(is_seal ? io::Part::seal : io::Part::delineator), point.x, point.y,
            inspection.residuals[row]);
  };
  io::write_csv(work.executor, std::move(file), "face,part,x,y,residual", std::ssize(inspection.residuals),
                write_point);
}

void write_variograms(const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
  constexpr std::string_view header = "direction_deg,window_deg,from_mm,to_mm,pairs,semivariance";
  const std::vector<DirectionalVariogram>& variograms = outcome.inspection.variograms;
  io::write_csv(work.executor, std::move(file), header, std::ssize(variograms), [&](Index index, io::CsvText& csv) {
    const auto& [direction, window, bins] = variograms[index];
    for (Index lag = 0; lag < std::ssize(bins); ++lag) {
      if (bins[lag].pairs > 0) csv.row(direction, window, lag, lag + 1, bins[lag].pairs, bins[lag].semivariance);
    }
  });
}

void write_modes(const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
  const std::vector<double>& values = outcome.inspection.eigenvalues;
  io::write_csv(work.executor, std::move(file), "mode,eigenvalue", std::ssize(values),
                [&](Index row, io::CsvText& csv) { csv.row(row + 1, values[row]); });
}

void write_set_aside(const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
  io::write_rejection_table(work.executor, std::move(file), outcome.rejected);
}

}  // namespace

std::vector<ResultFile<InspectOutcome>> inspection_tables(bool with_surface) {
  std::vector<ResultFile<InspectOutcome>> files = {
      {"smoothed.csv", write_step<&Inspection::smoothed>},
      {"oriented.csv", write_step<&Inspection::oriented>},
      {"sparsed.csv", write_step<&Inspection::sparsed>},
      {"residuals.csv", write_residuals},
      {"variogram.csv", write_variograms},
      {with_surface ? "sparsed-eigenvalues.csv" : "eigenvalues.csv", write_modes},
      {"rejected.csv", write_set_aside}};
  if (!with_surface) return files;
  for (const ResultFile<SurfaceModes>& table : mode_tables()) {
    files.push_back({table.name, [table](const Workload& work, const InspectOutcome& outcome, io::OutputFile file) {
                       table.write(work, *outcome.surface, std::move(file));
                     }});
  }
  return files;
}

}  // namespace facewright::jobs
