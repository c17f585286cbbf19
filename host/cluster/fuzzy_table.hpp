// A table made ready for fuzzy c-means.
#pragma once

#include <vector>

#include "facewright/fuzzy_c_means.hpp"
#include "kernels/core/table.hpp"
#include "kernels/core/tasks.hpp"

namespace facewright {

/// Centres are in the coordinates of the centred table, cluster by cluster.
using Centres = std::vector<double>;

/// Faces are one cloud, of which an even subsample shows everything. Any table may have a few rows far from the rest,
/// and may be far larger.
enum class RowsOf { faces, any_table };

class FuzzyTable {
 public:
  /// Throws if a number is not finite, or if there are fewer distinct rows than clusters.
  FuzzyTable(const Executor& executor, View<const double> rows, const kernels::Weights& weights, int dimensions,
             const FuzzyOptions& options, RowsOf kind);

  kernels::FuzzyData everyone() const { return data(everyone_); }
  /// The rows on which restarts search.
  kernels::FuzzyData sample() const { return data(is_sampled() ? sample_ : everyone_); }
  bool is_sampled() const { return !sample_.empty(); }

  RowsOf kind() const { return kind_; }

  const std::vector<double>& mean() const { return mean_; }
  /// The RMS distance of the rows from their mean, or 1 if that is 0.
  double radius() const { return radius_; }
  /// A restart's first centres: distinct rows, each nudged by that share of the radius so that it does not cling to its
  /// own row.
  Centres start(int restart, double nudge) const;
  /// Whether two centres are within a tenth of the RMS distance to them of the rows that they are nearest to.
  bool share_their_rows(const Centres& centres) const;

 private:
  kernels::FuzzyData data(const Buffer<double>& columns) const {
    return {columns.data(), columns.size() / (dimensions_ + 1), dimensions_};
  }
  Buffer<double> lay_out(const Executor& executor, View<const double> rows, const double* weights) const;
  void sample_with_far_rows(const Executor& executor, View<const double> rows, const kernels::Weights& weights,
                            std::vector<Index> drawn);

  RowsOf kind_;
  int dimensions_;
  int clusters_;
  std::uint64_t seed_;
  std::vector<double> mean_;
  double radius_ = 1;
  Buffer<double> everyone_, sample_;
  std::vector<std::vector<double>> distinct_rows_;
  std::vector<std::vector<double>> with_far_rows_;  ///< Empty unless the subsample has any
};

}  // namespace facewright
