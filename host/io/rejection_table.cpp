#include "host/io/rejection_table.hpp"

#include "host/io/csv_writer.hpp"

namespace facewright {

void io::write_rejection_table(const Executor& executor, OutputFile file, std::span<const Rejection> rejected) {
  write_csv(executor, std::move(file), "face,file,reason,line", std::ssize(rejected), [&](Index row, CsvText& csv) {
    csv.row(rejected[row].face, rejected[row].file, rejected[row].reason, rejected[row].line);
  });
}

}  // namespace facewright
