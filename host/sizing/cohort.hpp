// A population on its way through sizing: every face prepared, a row each in order of ID.
#pragma once

#include <string>
#include <vector>

#include "facewright/sizing.hpp"
#include "host/seal/preparer.hpp"
#include "kernels/core/table.hpp"

namespace facewright {

enum class Standing : char {
  training,
  outlier,   ///< Has no say in the sizes, but is given one
  rejected,  ///< Keeps its row, so that no table has to close up, but counts for nothing
};

class Cohort {
 public:
  /// Prepares each face and analyses its structure. Throws InputError, here or later, once too few are left.
  Cohort(const Executor& executor, const Population& population, const SizingOptions& options);

  Index rows() const { return std::ssize(order); }
  const Face& face(Index row) const { return population.faces[order[row]]; }
  std::span<const Index> faces_in(kernels::Chunk chunk) const {
    return std::span(order).subspan(chunk.first, chunk.count);
  }
  kernels::Sets sparsed_sets(kernels::Chunk chunk);

  /// Sets aside each face whose status is a fault.
  void reject_failures(View<const Status> statuses, std::string_view context);
  /// Brings `weights` and `training` into line with `standings`.
  void recount();

  const Executor& executor;
  const Population& population;
  const SizingOptions& options;

  Array<Index> order;  ///< Each row's place in the population
  Preparer preparer;
  std::vector<kernels::Chunk> chunks;
  kernels::Budget budget;
  kernels::Table sparsed;
  kernels::Table curves;  ///< The seal line at fit_points, and the delineators
  Buffer<double> extents, sills;
  Array<kernels::Preparation> reports;
  Array<Structure> structures;

  std::vector<Standing> standings;
  std::vector<Rejection> rejected;
  kernels::Weights weights;  ///< 1 for a training face, else 0
  Buffer<Index> training;    ///< Their rows

 private:
  void reject(Index row, std::string reason);
};

}  // namespace facewright
