#include "facewright/io.hpp"
#include "host/io/population_table.hpp"
#include "host/io/staged_file.hpp"

namespace facewright {

void write_population(const Executor& executor, const Population& population, const std::filesystem::path& file) {
  const io::StagedFile staged(file);
  io::write_population_table(executor, staged.create(), population);
  staged.commit();
}

}  // namespace facewright
