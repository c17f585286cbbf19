// A population on its way through sizing: every face prepared, a row each in order of ID.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "facewright/sizing.hpp"
#include "host/seal/preparer.hpp"
#include "kernels/core/table.hpp"

namespace facewright {

enum class Standing : char {
  usual,
  outlier,   ///< Has no say in the sizes, but is given one
  rejected,  ///< Keeps its row, so that no table has to close up, but counts for nothing
};

/// The faces that have a say in a system.
struct Training {
  Array<Index> rows;
  kernels::Weights weights;  ///< For every row of the cohort: 0, or else 1 on average
  /// As fuzzy_c_means takes them. Each is empty where it would make no difference.
  Buffer<Index> selection;
  Buffer<double> selected_weights;
};

/// What a cohort must come up to.
struct Intake {
  int sizes = 0;  ///< The fewest that are to be made from it; 0 if it is only to be assigned
  std::optional<int> delineators;
};

class Cohort {
 public:
  /// Prepares each face and analyses its structure. Throws InputError, here or later, once too few are left.
  Cohort(const Executor& executor, const Population& population, const Survey& survey, const SizingOptions& options,
         Intake intake);

  Index rows() const { return std::ssize(order); }
  const Face& face(Index row) const { return population.faces[order[row]]; }
  double weight(Index row) const { return survey.weights.empty() ? 1 : survey.weights[order[row]]; }
  std::span<const Index> faces_in(kernels::Chunk chunk) const {
    return std::span(order).subspan(chunk.first, chunk.count);
  }
  kernels::Sets sparsed_sets(kernels::Chunk chunk);
  /// Those that have not been rejected.
  Array<Index> kept_rows() const;
  /// The usual faces of some weight, of those for which `takes_part` holds. It may be empty.
  Training training_of(const std::function<bool(Index row)>& takes_part) const;

  /// Sets aside each face whose status is a fault.
  void reject_failures(View<const Status> statuses, std::string_view context);
  /// Brings `training` into line with `standings`.
  void recount();

  const Executor& executor;
  const Population& population;
  const Survey& survey;
  const SizingOptions& options;
  const Intake intake;

  Array<Index> order;  ///< Each row's place in the population
  Preparer preparer;
  std::vector<kernels::Chunk> chunks;
  kernels::Budget budget;
  kernels::Table sparsed;
  kernels::Table curves;       ///< The seal line at fit_points, and the delineators, in each face's own frame
  kernels::RowSource aligned;  ///< The same, laid on their mean by screen_and_align
  Buffer<double> extents, sills;
  Array<kernels::Preparation> reports;
  Array<Structure> structures;

  std::vector<Standing> standings;
  std::vector<Rejection> rejected;
  Training training;

 private:
  void reject(Index row, std::string reason);
};

/// Closes up a table that has a row for each of the cohort's.
Matrix without_rejected(const Cohort& cohort, Matrix table);

/// Up to `most` of the rows, evenly spread through them.
Array<Index> thinned(std::span<const Index> rows, Index most);

}  // namespace facewright
