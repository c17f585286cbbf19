// A population as a table with columns face,part,x,y,z.
#pragma once

#include <filesystem>

#include "facewright/executor.hpp"
#include "facewright/io.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/trace_block.hpp"

namespace facewright::io {

/// Whether it has a header that names those columns.
bool is_population_table(const std::filesystem::path& path);

/// `file` is the path's place in Population::files.
void read_population_table(const kernels::Workers& workers, const std::filesystem::path& path, int file,
                           const ReadOptions& options, const TraceSink& sink);

void write_population_table(const Executor& executor, OutputFile file, const Population& population);

}  // namespace facewright::io
