#include <fmt/core.h>

#include <random>

#include "facewright/error.hpp"
#include "facewright/io.hpp"
#include "host/io/population_table.hpp"

namespace facewright {

void write_population(const Executor& executor, const Population& population, const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  // Moving a file onto a link or a device would replace it, not write through it.
  const fs::path target = fs::weakly_canonical(fs::current_path() / file, error);
  if (!error && fs::exists(target, error) && !fs::is_regular_file(target, error)) {
    throw OutputError(fmt::format("cannot write {}: it is not an ordinary file", file.string()));
  }
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) io::fail_to_write(file, error);

  const fs::path staged = target.parent_path() / fmt::format(".facewright-{:08x}.part", std::random_device{}());
  try {
    io::write_population_table(executor, io::OutputFile(staged, file), population);
    fs::rename(staged, target, error);
    if (error) io::fail_to_write(file, error);
  } catch (...) {
    fs::remove(staged, error);
    throw;
  }
}

}  // namespace facewright
