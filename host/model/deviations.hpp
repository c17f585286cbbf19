// Faces in correspondence, and how each departs from a mean once it is laid on it.
#pragma once

#include "facewright/shape_model.hpp"
#include "kernels/core/matrices.hpp"
#include "kernels/core/model_tasks.hpp"
#include "kernels/core/table.hpp"

namespace facewright::model {

/// Each scan's points, in its own coordinates: on the host if they fit, and otherwise spilt.
class ShapeStore {
 public:
  ShapeStore(const Executor& executor, Index scans, Index vertices, const ModelHooks& hooks);

  /// Threads may put different scans at once.
  void put(Index scan, std::span<const Point> points);
  /// Some of a scan's vertices, in ascending order.
  void get(Index scan, std::span<const std::int32_t> vertices, Point* points) const;
  std::size_t bytes_held() const { return held_.size() * sizeof(Point); }

 private:
  Index vertices_;
  Array<Point> held_;
  std::unique_ptr<Spill> spill_;
};

/// A row of x, y and z for each face, in the executor's memory: all of them if they fit, or else two chunks at a time.
class Deviations {
 public:
  /// Borrows the store and the lists.
  Deviations(const Executor& executor, const ShapeStore& store, std::span<const Index> scans,
             std::span<const std::int32_t> vertices);

  /// Generalised Procrustes without scaling, from a first guess at the mean. It must come before any reading.
  Array<Point> find_mean(std::span<const Point> guess);

  Index rows() const { return std::ssize(scans_); }
  Index columns() const { return 3 * std::ssize(vertices_); }
  const std::vector<kernels::Chunk>& chunks() const { return chunks_; }
  /// The rows stay valid until the next call with that slot, which is 0 or 1.
  kernels::ConstMatrices read(kernels::Chunk chunk, int slot = 0);
  /// Each row's sum of squares.
  std::vector<double> squares() const;

  /// A few of the faces, evenly spread, about the same mean.
  Deviations subsample(std::vector<Index>& scans, Index count) const;

 private:
  void aim_at(std::span<const Point> mean);

  const Executor& executor_;
  const ShapeStore& store_;
  std::span<const Index> scans_;
  std::span<const std::int32_t> vertices_;
  std::vector<kernels::Chunk> chunks_;
  bool keeps_all_;
  std::vector<Buffer<Point>> slots_;  ///< One for each chunk if it keeps all
  std::vector<Index> in_slots_;       ///< The first row that each holds, or -1
  Array<Point> staging_, mean_;
  Buffer<Point> target_;
  Buffer<kernels::DensePose> poses_;
};

inline double* coordinates(Point* points) { return reinterpret_cast<double*>(points); }
inline const double* coordinates(const Point* points) { return reinterpret_cast<const double*>(points); }

}  // namespace facewright::model
