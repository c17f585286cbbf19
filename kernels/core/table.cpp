#include "kernels/core/table.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

#include "kernels/core/backend.hpp"

namespace facewright::kernels {

std::vector<Chunk> plan_chunks(const Executor& executor, Index rows, std::size_t bytes_per_row) {
  // Sums go by blocks of 256 rows on the CPU, so whole blocks keep them the same whatever the number of threads.
  constexpr Index block = 256;
  const auto affordable = static_cast<Index>(executor.working_memory() / 4 / bytes_per_row);
  Index step = std::clamp<Index>(affordable, 1, executor.backend()->chunk_faces());
  if (step > block) step -= step % block;
  std::vector<Chunk> chunks;
  for (Index first = 0; first < rows; first += step) chunks.push_back({first, std::min(step, rows - first)});
  return chunks;
}

bool Budget::take(Index rows, Index columns) {
  const std::size_t bytes = rows * columns * sizeof(double);
  if (bytes > left_) return false;
  left_ -= bytes;
  return true;
}

RowSource held_rows(const double* table, Index columns, std::vector<Chunk> chunks) {
  return {columns, std::move(chunks), [=](Chunk chunk) { return table + chunk.first * columns; }};
}

RowSource derived_rows(const Executor& executor, Index columns, std::vector<Chunk> chunks, Budget budget,
                       std::function<void(Chunk, double*)> compute) {
  RowSource source{columns, std::move(chunks), {}};
  const bool keep = budget.take(source.rows(), columns);
  const auto buffer = std::make_shared<Buffer<double>>(
      executor, (keep ? source.rows() : std::ranges::max(source.chunks, {}, &Chunk::count).count) * columns);
  // Each chunk is made when it is first read, while it can still go straight from the cache to its reader.
  source.read = [=, compute = std::move(compute), made = std::make_shared<Index>(0)](Chunk chunk) {
    double* rows = buffer->data() + (keep ? chunk.first * columns : 0);
    if (!keep || chunk.first >= *made) compute(chunk, rows);
    if (chunk.first == *made) *made += chunk.count;
    return rows;
  };
  return source;
}

RowSource selected_rows(const Executor& executor, const RowSource& source, std::span<const Index> selection,
                        Budget budget) {
  std::vector<Chunk> chunks;
  std::map<Index, Chunk> origins;
  Array<Index> within_origin;
  for (const Chunk origin : source.chunks) {
    const Index first = std::ssize(within_origin);
    for (const Index row : selection.subspan(first)) {
      if (row >= origin.first + origin.count) break;
      within_origin.push_back(row - origin.first);
    }
    if (std::ssize(within_origin) == first) continue;
    chunks.push_back({first, std::ssize(within_origin) - first});
    origins.emplace(first, origin);
  }
  const auto places = std::make_shared<Buffer<Index>>(upload(executor, within_origin));
  return derived_rows(executor, source.columns, std::move(chunks), budget, [=](Chunk chunk, double* rows) {
    run(executor, GatherTask{source.read(origins.at(chunk.first)), source.columns, places->data() + chunk.first,
                             chunk.count, rows});
  });
}

Table::Table(const Executor& executor, Index columns, std::vector<Chunk> chunks, Home home)
    : executor_(executor), rows_{columns, std::move(chunks), {}}, home_(home) {
  if (home == Home::executor) {
    buffer_ = {executor, rows_.rows() * columns};
  } else {
    spilled_ = {rows_.rows(), columns};
  }
}

Table::Table(const Executor& executor, Index columns, const std::vector<Chunk>& chunks, Budget& budget)
    : Table(executor, columns, chunks,
            executor.device() == Device::cpu || budget.take(RowSource{columns, chunks, {}}.rows(), columns)
                ? Home::executor
                : Home::host) {}

double* Table::open(Chunk chunk) {
  if (home_ == Home::executor) return create(chunk);
  buffer_ = {};
  buffer_ = upload(executor_, std::span(spilled_.values).subspan(chunk.first * columns(), chunk.count * columns()));
  return buffer_.data();
}

double* Table::create(Chunk chunk) {
  if (home_ == Home::executor) return buffer_.data() + chunk.first * columns();
  if (buffer_.size() < chunk.count * columns()) buffer_ = {executor_, chunk.count * columns()};
  return buffer_.data();
}

void Table::save(Chunk chunk) {
  if (home_ == Home::host)
    download(executor_, buffer_.view().slice(0, chunk.count * columns()), &spilled_(chunk.first, 0));
}

RowSource Table::source() {
  return {columns(), rows_.chunks, [this](Chunk chunk) { return open(chunk); }};
}

Matrix weighted_sums(const Executor& executor, const RowSource& source, Index width,
                     const std::function<const double*(Chunk, const double*)>& coefficients) {
  auto sums = upload(executor, std::vector<double>(width * source.columns));
  for (const Chunk chunk : source.chunks) {
    const double* rows = source.read(chunk);
    run(executor, WeightedSumsTask{rows, chunk.count, source.columns, coefficients(chunk, rows), width, sums.data()});
  }
  return {width, source.columns, download(executor, sums)};
}

Weights::Weights(const Executor& executor, Index rows) : values(executor, rows), total(static_cast<double>(rows)) {
  run(executor, IndicatorTask{.count = rows, .width = 1, .indicators = values.data()});
}

Weights::Weights(const Executor& executor, const Array<double>& weights)
    : values(upload(executor, weights)), total(std::reduce(weights.begin(), weights.end())) {}

std::vector<double> weighted_mean(const Executor& executor, const RowSource& source, const Weights& weights) {
  const Matrix sums = weighted_sums(
      executor, source, 1, [&](Chunk chunk, const double* /*rows*/) { return weights.values.data() + chunk.first; });
  std::vector<double> mean(source.columns);
  std::ranges::transform(sums.values, mean.begin(), [&](double sum) { return sum / weights.total; });
  return mean;
}

Buffer<double> gather_rows(const Executor& executor, const double* table, Index columns, View<const Index> selection) {
  Buffer<double> gathered(executor, selection.size() * columns);
  run(executor, GatherTask{table, columns, selection.data(), selection.size(), gathered.data()});
  return gathered;
}

}  // namespace facewright::kernels
