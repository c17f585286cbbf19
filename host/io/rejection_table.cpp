#include "host/io/rejection_table.hpp"

#include <fmt/core.h>

#include "facewright/io.hpp"
#include "host/io/csv_writer.hpp"
#include "host/io/text.hpp"

namespace facewright {

void io::write_rejection_table(const Executor& executor, OutputFile file, std::span<const Rejection> rejected) {
  write_csv(executor, std::move(file), "face,file,reason,line", std::ssize(rejected), [&](Index row, CsvText& csv) {
    csv.row(rejected[row].face, rejected[row].file, rejected[row].reason, rejected[row].line);
  });
}

std::string describe(const Rejection& rejection) {
  std::string place = rejection.file;
  if (rejection.line > 0) place += fmt::format(", line {}", rejection.line);
  if (rejection.face.empty()) return fmt::format("{}: {}", place, rejection.reason);
  if (!place.empty()) place = fmt::format(" ({})", place);
  return fmt::format("face {}{}: {}", io::escaped(rejection.face), place, rejection.reason);
}

}  // namespace facewright
