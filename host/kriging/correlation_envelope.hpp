// The correlation matrices of a batch of sets in one envelope, and then their Cholesky factors in the same memory.
#pragma once

#include <functional>
#include <vector>

#include "host/kriging/dense_sites.hpp"
#include "host/kriging/envelope.hpp"

namespace facewright {

class CorrelationEnvelope {
 public:
  /// `pulse` is called often during long work, and may throw to stop it.
  CorrelationEnvelope(const Executor& executor, const DenseSites& sites, Envelope envelope,
                      std::function<void()> pulse);

  /// For each set.
  static Index entries_needed(const Envelope& envelope);

  /// R times the columns.
  MatrixBatch times(const ConstMatrices& vectors);

  /// LLᵀ = R - shift · I. Returns a flag for each set where that is not positive definite, and whose L is of no use.
  Array<int> factor(std::span<const double> shifts);
  /// L⁻¹, and L⁻ᵀ, times the columns. Where they are zero above `first_row`, which starts a panel, those rows are left
  /// unset.
  MatrixBatch solve_forward(MatrixBatch vectors, Index first_row = 0) const;
  MatrixBatch solve_backward(MatrixBatch vectors) const;

 private:
  void fill();
  Matrices panel_at(Index panel, Index offset) const;
  /// The factor lies one panel before the matrix, so that each of its panels is made from one that it does not overlap.
  /// Its tiles on the diagonal are held as their inverses.
  Matrices matrix_panel(Index panel) const { return panel_at(panel, lead_); }
  Matrices factor_panel(Index panel) const { return panel_at(panel, 0); }
  void update_later_panels(Index panel) const;

  const Executor& executor_;
  const DenseSites& sites_;
  Envelope envelope_;
  std::function<void()> pulse_;
  Index lead_;
  std::vector<Index> starts_;
  MatrixBatch entries_;
  bool holds_matrix_ = false;
};

}  // namespace facewright
