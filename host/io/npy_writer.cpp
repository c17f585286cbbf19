#include "host/io/npy_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "facewright/kriging.hpp"
#include "kernels/core/workers.hpp"

namespace facewright::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// chunk(first, count) gives the values of those rows.
void write_by_chunks(const Executor& executor, OutputFile& file, std::string_view shape, Index rows, Index row_length,
                     const std::function<std::span<const double>(Index, Index)>& chunk) {
  constexpr Index values_per_chunk = Index{1} << 20;
  const Index rows_per_chunk = 1 + values_per_chunk / std::max<Index>(row_length, 1);
  file.write(npy_header("<f8", shape));
  for (Index first = 0; first < rows; first += rows_per_chunk) {
    executor.report({"writing", first, rows});
    const std::span<const double> values = chunk(first, std::min(rows_per_chunk, rows - first));
    file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }
  file.close();
}

void unpack(std::span<const double> triangle, Index n, std::span<double> full) {
  for (Index i = 0; i < n; ++i) {
    for (Index j = 0; j <= i; ++j) full[i * n + j] = full[j * n + i] = triangle[packed_size(i) + j];
  }
}

}  // namespace

std::string npy_header(std::string_view type, std::string_view shape) {
  constexpr std::string_view magic_and_version("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t prefix_bytes = magic_and_version.size() + 2;
  std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  dictionary.append(63 - (prefix_bytes + dictionary.size()) % 64, ' ') += '\n';
  return std::string(magic_and_version) + static_cast<char>(dictionary.size() % 256) +
         static_cast<char>(dictionary.size() / 256) + dictionary;
}

void write_npy(const Executor& executor, OutputFile file, const Matrix& matrix) {
  const auto chunk = [&](Index first, Index count) {
    return std::span(matrix.values).subspan(first * matrix.columns, count * matrix.columns);
  };
  const std::string shape = fmt::format("{}, {}", matrix.rows, matrix.columns);
  write_by_chunks(executor, file, shape, matrix.rows, matrix.columns, chunk);
}

void write_symmetric_npy(const Executor& executor, OutputFile file, const Matrix& packed) {
  Index n = 0;
  while (packed_size(n) < packed.columns) ++n;
  Matrix full;
  const auto chunk = [&](Index first, Index count) {
    if (full.rows != count) full = Matrix(count, n * n);
    executor.workers().for_each(count, [&](Index i) { unpack(packed.row(first + i), n, full.row(i)); });
    return std::span<const double>(full.values);
  };
  write_by_chunks(executor, file, fmt::format("{0}, {1}, {1}", packed.rows, n), packed.rows, n * n, chunk);
}

}  // namespace facewright::io
