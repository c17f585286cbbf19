// Sets of sites at scan density, as the kernels take them.
#pragma once

#include <span>
#include <vector>

#include "facewright/modes.hpp"
#include "host/kriging/matrix_batch.hpp"

namespace facewright {

struct OrderedSet {
  DenseSet set;
  std::span<const int> order;  ///< Places in the set
};

/// Each set is padded to one order, with sites that are out of range of everything.
class DenseSites {
 public:
  DenseSites(const Executor& executor, std::span<const OrderedSet> sets, Index order, const Ranges& ranges,
             VariogramShape shape = VariogramShape::spherical);

  /// Fills a block of each correlation matrix, whose corner lies on the diagonal at `first`.
  void correlate(Index first, const Matrices& block) const;
  /// Fills the correlations of one set's sites, a row each, with places that are given as (2, columns).
  void correlate_with(const Buffer<double>& places, const Matrices& block) const;
  /// Orthonormal columns that span 1, x and y, and are zero on the padding; and then columns of zeros.
  MatrixBatch drift(Index columns = 3) const;

  Index count() const { return std::ssize(sizes_); }
  const std::vector<Index>& sizes() const { return sizes_; }

 private:
  const Executor& executor_;
  Index order_;
  VariogramShape shape_;
  std::vector<Index> sizes_;
  Buffer<double> sites_;
  Array<double> drift_;
};

/// Whether the set has an energy matrix, as far as its sill and the spread of its points can tell.
Status check_sites(const OrderedSet& set, const Ranges& ranges);

/// Throws OptionError, which says what the work on this many points needs, unless the executor has that much.
void require_memory(const Executor& executor, Index points, std::size_t bytes);

}  // namespace facewright
