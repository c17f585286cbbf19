// Batches of point sets, and the kriging calls on them with results on the host.
#pragma once

#include <string>
#include <vector>

#include "facewright/kriging.hpp"
#include "facewright/population.hpp"

namespace facewright::test {

inline constexpr Ranges thesis_ranges{33.621, 17.655};

struct PointSet {
  std::vector<Point> points;
  double sill = 14;

  int size() const { return static_cast<int>(points.size()); }
};

/// Random sites on a bumpy surface the size of a face.
PointSet scattered(int size, std::uint64_t seed);
/// One set of each size.
std::vector<PointSet> scattered(const std::vector<int>& sizes, std::uint64_t seed);

/// Every size from 4 to 72: each remainder of every tile, lane and warp.
std::vector<int> small_sizes();
/// Either side of the sizes at which a schedule changes, up to 300.
std::vector<int> large_sizes();

struct BadSet {
  std::string what;
  PointSet set;
  Status status;
};

/// Sets of up to `size` points that have no energy matrix.
std::vector<BadSet> unsolvable_sets(int size);

struct Batch {
  std::vector<PointSet> sets;
  int capacity = 0;  ///< 0: the largest set's size
  int dimensions = 3;
  Ranges ranges = thesis_ranges;
};

// Outputs have a row per set. They, and the places that pad the input, start as NaN.

struct Energies {
  Matrix packed;
  Array<Status> statuses;
};
Energies energies_of(const Executor& executor, const Batch& batch);

struct Spectra {
  Matrix values, vectors;
  Array<Status> statuses;
};
Spectra spectra_of(const Executor& executor, const Batch& batch, bool with_vectors);

struct Structures {
  Array<Structure> structures;
  Matrix residuals;
  Array<VariogramBin> variograms;
};
Structures structures_of(const Executor& executor, const Batch& batch);

}  // namespace facewright::test
