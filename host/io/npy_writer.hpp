// Writes arrays of doubles in NumPy's .npy format, version 1.0.
#pragma once

#include "facewright/array.hpp"
#include "facewright/executor.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

/// The magic string, the version, the length of the rest, and a Python dictionary padded to a multiple of 64 bytes.
/// The type is such as "<f8", and the shape such as "2, 3".
std::string npy_header(std::string_view type, std::string_view shape);

/// Shape (rows, columns).
void write_npy(const Executor& executor, OutputFile file, const Matrix& matrix);

/// Shape (rows, n, n), from a row per packed lower triangle. Only a few matrices are ever held in full.
void write_symmetric_npy(const Executor& executor, OutputFile file, const Matrix& packed);

}  // namespace facewright::io
