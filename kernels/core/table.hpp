// Tables with a row per face, which may be too large to hold where the executor computes. They are read in chunks.
#pragma once

#include <functional>
#include <vector>

#include "facewright/buffer.hpp"

namespace facewright::kernels {

struct Chunk {
  Index first, count;
};

/// Chunks that keep the device busy within a quarter of the working memory.
std::vector<Chunk> plan_chunks(const Executor& executor, Index rows, std::size_t bytes_per_row);

/// The other three quarters, for keeping tables between passes. Pass it by value to lend it for a while.
class Budget {
 public:
  /// Keeps nothing.
  Budget() = default;
  explicit Budget(const Executor& executor) : left_(executor.working_memory() / 4 * 3) {}
  /// Returns whether a table of this shape fits, and if so counts it.
  bool take(Index rows, Index columns);

 private:
  std::size_t left_ = 0;
};

struct RowSource {
  Index columns;
  std::vector<Chunk> chunks;
  /// The rows stay valid until the next call.
  std::function<const double*(Chunk)> read;

  Index rows() const { return chunks.empty() ? 0 : chunks.back().first + chunks.back().count; }
};

/// Rows that are already in the executor's memory.
RowSource held_rows(const double* table, Index columns, std::vector<Chunk> chunks);

/// Rows that compute(chunk, rows) makes: once if they fit the budget, or else each time that they are read.
RowSource derived_rows(const Executor& executor, Index columns, std::vector<Chunk> chunks, Budget budget,
                       std::function<void(Chunk, double*)> compute);

/// Some rows of a source, in ascending order: at least one.
RowSource selected_rows(const Executor& executor, const RowSource& source, std::span<const Index> selection,
                        Budget budget);

/// Rows that cannot be made again. They stay in the executor's memory, or go to and from the host's.
class Table {
 public:
  enum class Home { executor, host };

  Table(const Executor& executor, Index columns, std::vector<Chunk> chunks, Home home);
  /// At home on the executor, unless that is a GPU and they do not fit.
  Table(const Executor& executor, Index columns, const std::vector<Chunk>& chunks, Budget& budget);

  Index columns() const { return rows_.columns; }
  /// The chunk's rows, valid until the next call. Changes to them last only after save().
  double* open(Chunk chunk);
  /// Likewise, but unset.
  double* create(Chunk chunk);
  void save(Chunk chunk);
  /// Borrows the table.
  RowSource source();
  /// Gives up a table that is at home on the host.
  Matrix release() { return std::move(spilled_); }

 private:
  Executor executor_;
  RowSource rows_;
  Home home_;
  Buffer<double> buffer_;  ///< Every row, or the open chunk's
  Matrix spilled_;
};

/// A row of sums for each of the `width` columns of coefficients(chunk): Σ coefficient · row.
Matrix weighted_sums(const Executor& executor, const RowSource& source, Index width,
                     const std::function<const double*(Chunk, const double* rows)>& coefficients);

/// Which rows count.
struct Weights {
  Weights() = default;
  /// Every row counts once.
  Weights(const Executor& executor, Index rows);
  Weights(const Executor& executor, const Array<double>& weights);

  Buffer<double> values;
  double total = 0;
};

std::vector<double> weighted_mean(const Executor& executor, const RowSource& source, const Weights& weights);

Buffer<double> gather_rows(const Executor& executor, const double* table, Index columns, View<const Index> selection);

}  // namespace facewright::kernels
