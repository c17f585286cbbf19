// What jobs write about the modes of one surface.
#pragma once

#include "facewright/geostatistics.hpp"
#include "host/jobs/tables.hpp"

namespace facewright::jobs {

/// eigenvalues.csv and modes.csv.
std::vector<ResultFile<SurfaceModes>> mode_tables();

/// Their numbers, and the modes themselves, largest magnitude first.
std::pair<std::vector<Index>, ModeSeries> modes_with_vectors(const SurfaceModes& surface);

void write_mode_surfaces(const Executor& executor, io::OutputFile file, std::span<const Index> numbers,
                         std::span<const Point> places, const SurfaceParts& parts);

}  // namespace facewright::jobs
