#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "facewright/io.hpp"
#include "host/io/population_builder.hpp"
#include "host/io/population_files.hpp"
#include "host/io/population_table.hpp"

namespace facewright {
namespace {

void read_file(const kernels::Workers& workers, std::span<const io::PopulationFile> files, Index index,
               const ReadOptions& options, const io::TraceSink& sink) {
  const io::PopulationFile& file = files[index];
  if (!file.digitised) return io::read_population_table(workers, file.path, static_cast<int>(index), options, sink);
  io::TraceBlock block = io::read_digitiser_file(*file.digitised, static_cast<int>(index), options);
  sink({&block, 1});
}

/// How many of the first files are so small that threads should share out the files instead of their blocks.
Index count_small_files(std::span<const io::PopulationFile> files) {
  constexpr Index most_files = 1024;
  constexpr Index most_bytes = 32 * io::Table::block_bytes;
  Index count = 0;
  for (Index bytes = 0; count < std::min(std::ssize(files), most_files); ++count) {
    bytes += files[count].bytes;
    if (bytes > most_bytes) break;
  }
  return count;
}

void read_side_by_side(const kernels::Workers& workers, std::span<const io::PopulationFile> files, Index first,
                       Index count, const ReadOptions& options, const io::TraceSink& sink) {
  std::vector<std::vector<io::TraceBlock>> blocks_of_file(count);
  workers.for_each(count, [&](Index i) {
    read_file(workers, files, first + i, options, [&](std::span<io::TraceBlock> blocks) {
      std::ranges::move(blocks, std::back_inserter(blocks_of_file[i]));
    });
  });
  std::vector<io::TraceBlock> all;
  for (std::vector<io::TraceBlock>& blocks : blocks_of_file) std::ranges::move(blocks, std::back_inserter(all));
  sink(all);
}

[[noreturn]] void refuse_for_lack_of_faces(const std::filesystem::path& path, std::span<const Rejection> rejected) {
  if (rejected.empty()) throw InputError(fmt::format("{} holds no faces", path.string()));
  throw InputError(
      fmt::format("no face in {} can be used; for example, {}", path.string(), describe(rejected.front())));
}

}  // namespace

Population read_population(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options) {
  const std::vector<io::PopulationFile> files = io::list_population_files(path);
  std::vector<std::string> names;
  Index total_bytes = 0;
  for (const io::PopulationFile& file : files) {
    names.push_back(file.path.string());
    total_bytes += file.bytes;
  }

  io::PopulationBuilder builder(executor.workers(), std::move(names), total_bytes, options.units);
  const io::TraceSink sink = [&](std::span<io::TraceBlock> blocks) {
    builder.add(blocks);
    executor.report({"reading", builder.bytes_added(), total_bytes});
  };
  for (Index next = 0; next < std::ssize(files);) {
    if (const Index small = count_small_files(std::span(files).subspan(next)); small > 1) {
      read_side_by_side(executor.workers(), files, next, small, options, sink);
      next += small;
    } else {
      read_file(executor.workers(), files, next++, options, sink);
    }
  }

  Population population = std::move(builder).finish();
  if (population.faces.empty()) refuse_for_lack_of_faces(path, population.rejected);
  return population;
}

}  // namespace facewright
