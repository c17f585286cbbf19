// The faces that were set aside, as a table with columns face,file,reason,line.
#pragma once

#include <span>

#include "facewright/executor.hpp"
#include "facewright/population.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

void write_rejection_table(const Executor& executor, OutputFile file, std::span<const Rejection> rejected);

}  // namespace facewright::io
