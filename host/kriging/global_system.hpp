// Kriging from every point, in dual form, on the envelope Cholesky factor LLᵀ of their correlations.
//
// With F the drift's terms, made so that G = L⁻¹F is orthonormal, the energy matrix is E = L⁻ᵀ (I - GGᵀ) L⁻¹. At a
// place with correlations c and terms f, the estimate is cᵀEz + fᵀGᵀL⁻¹z, and the variance 1 - |L⁻¹c|² + |f - GᵀL⁻¹c|².
// Points and places are in the standard frame, and variances in units of its sill.
#pragma once

#include "facewright/geostatistics.hpp"
#include "host/kriging/correlation_envelope.hpp"
#include "host/kriging/standard_model.hpp"

namespace facewright {

class GlobalSystem {
 public:
  GlobalSystem(const Executor& executor, std::span<const Point> points, const StandardModel& model, Drift drift);
  GlobalSystem(const GlobalSystem&) = delete;
  GlobalSystem& operator=(const GlobalSystem&) = delete;

  Predictions predict(std::span<const Point> places) const;
  /// A point's error is (Ez)ᵢ / Eᵢᵢ, and its variance 1 / Eᵢᵢ (Dubrule 1983).
  Predictions leave_one_out() const;
  Matrix energy() const;

  /// Ez, in the order of the points.
  std::vector<double> dual_weights() const;
  double drift_at(const Point& place) const;
  /// For each row of weights and each place, the weighted sum of its correlations with the points.
  Matrix correlation_sums(const Matrix& weights, std::span<const Point> places) const;

 private:
  /// Columns of the solution: Ez, then L⁻ᵀG, then zeros to fill a vector.
  static constexpr Index solution_columns = 8;

  /// Columns that are solved at once: whole tiles, and few for a small system, whose work then stays in the cache.
  Index chunk() const { return order() <= 480 ? ordering_.envelope.tile : 192; }
  Index order() const { return ordering_.envelope.order(); }
  std::array<double, 3> terms_at(const Point& place) const;
  void require_sound_factor();
  void solve_dual();
  MatrixBatch correlations_with(std::span<const Point> places) const;
  MatrixBatch unit_columns(Index first) const;
  Array<double> column_squares(const ConstMatrices& columns) const;
  void for_chunks(std::string_view stage, Index count, const std::function<void(Index, Index)>& work) const;

  const Executor& executor_;
  const StandardModel& model_;
  std::span<const Point> points_;
  int terms_;
  Ordering ordering_;
  OrderedSet ordered_;
  DenseSites sites_;
  bool factoring_ = true;
  CorrelationEnvelope factor_;
  double mixture_[3][3] = {};  ///< Takes 1, x and y to the drift's terms
  std::array<double, 3> coefficients_{};
  MatrixBatch solved_drift_, solution_rows_;
  Array<double> solution_;
};

}  // namespace facewright
