#include <algorithm>

#include "host/io/csv_writer.hpp"
#include "host/io/npy_writer.hpp"
#include "host/io/population_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/saved_system.hpp"
#include "host/jobs/tables.hpp"

namespace facewright::jobs {
namespace {

void write_sizes(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  constexpr std::string_view header =
      "size,count,tariff_percent,representative,length_mm,width_mm,depth_mm,tariff_low_percent,tariff_high_percent";
  io::write_csv(work.executor, std::move(file), header, std::ssize(sizing.sizes), [&](Index row, io::CsvText& csv) {
    const Size& size = sizing.sizes[row];
    csv.row(row + 1, size.count, size.tariff_percent, size.representative, size.length, size.width, size.depth,
            sizing.everyone.tariffs[row].low, sizing.everyone.tariffs[row].high);
  });
}

void write_prototypes(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  Population prototypes;
  for (int number = 1; const Size& size : sizing.sizes) prototypes.add(std::to_string(number++), size.prototype);
  io::write_population_table(work.executor, std::move(file), prototypes);
}

void write_forms(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  constexpr std::string_view header = "face,length_mm,width_mm,sill,range_x,range_y";
  io::write_csv(work.executor, std::move(file), header, std::ssize(sizing.faces), [&](Index row, io::CsvText& csv) {
    const SizedFace& face = sizing.faces[row];
    const auto& [length, width, sill, range_x, range_y] = face.measures;
    csv.row(work.population.faces[face.face].id, length, width, sill, range_x, range_y);
  });
}

void write_eigenvalues(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_npy(work.executor, std::move(file), sizing.eigenvalues);
}

void write_energy(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_symmetric_npy(work.executor, std::move(file), sizing.energy);
}

void write_dense_eigenvalues(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_npy(work.executor, std::move(file), sizing.dense_eigenvalues);
}

void write_dense_surfaces(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_csv(work.executor, std::move(file), "face,points,sill", std::ssize(sizing.faces),
                [&](Index row, io::CsvText& csv) {
                  csv.row(work.population.faces[sizing.faces[row].face].id,
                          static_cast<Index>(sizing.dense_surfaces(row, 0)), sizing.dense_surfaces(row, 1));
                });
}

void write_system(const Workload& /*work*/, const Sizing& sizing, io::OutputFile file) {
  file.write(saved_system_text(sizing));
  file.close();
}

void write_rejected(const Workload& work, const Sizing& sizing, io::OutputFile file) {
  io::write_rejection_table(work.executor, std::move(file), sizing.rejected);
}

}  // namespace

std::vector<ResultFile<Sizing>> sizing_tables(const SizingOptions& options) {
  std::vector<ResultFile<Sizing>> files = {{"sizing.json", write_system},          {"sizes.csv", write_sizes},
                                           {"prototypes.csv", write_prototypes},   {"forms.csv", write_forms},
                                           {"eigenvalues.npy", write_eigenvalues}, {"rejected.csv", write_rejected}};
  std::ranges::move(fit_tables(options.sweep || options.accommodate), std::back_inserter(files));
  if (options.keep_energy) files.push_back({"energy.npy", write_energy});
  if (options.density)
    files.insert(files.end(),
                 {{"dense-eigenvalues.npy", write_dense_eigenvalues}, {"dense-surfaces.csv", write_dense_surfaces}});
  return files;
}

}  // namespace facewright::jobs
