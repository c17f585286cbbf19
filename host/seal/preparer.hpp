// Takes faces of a population to the executor, and prepares them there.
#pragma once

#include <span>
#include <string>

#include "facewright/buffer.hpp"
#include "facewright/fit.hpp"
#include "kernels/core/tasks.hpp"

namespace facewright {

/// A face whose residuals from its trend have no more variance than this, in mm², is flat.
inline constexpr double least_face_sill = 1e-3;

/// Where a batch's rows go. What is left null goes to the preparer's own buffers.
struct PreparedRows {
  double* sparsed = nullptr;
  double* curves = nullptr;
  double* extents = nullptr;
  kernels::Preparation* reports = nullptr;
  kernels::Pose* poses = nullptr;
};

class Preparer {
 public:
  /// Fixes the shape of the rows from these faces: the longest trace, and unless it is given, the commonest number of
  /// delineators.
  Preparer(const Executor& executor, const Population& population, std::span<const Index> faces,
           const PreparationOptions& options, int curve_points = fit_points, std::optional<int> delineators = {});

  int delineators() const { return delineators_; }
  /// Points in a row of each kind.
  int oriented_points() const { return capacity_; }
  int sparsed_points() const { return options_.points + delineators_; }
  int curve_points() const { return curve_points_ + delineators_; }

  /// Returns the oriented faces, which stay valid until the next call.
  kernels::Sets prepare(std::span<const Index> faces, const PreparedRows& rows);

  /// Why a face failed, with its figures and the likely remedy.
  std::string explain(const Face& face, const kernels::Preparation& report) const;

 private:
  Executor executor_;
  const Population& population_;
  PreparationOptions options_;
  int curve_points_;
  int delineators_ = standard_delineators;
  int capacity_ = 0;
  Buffer<double> oriented_, sparsed_, curves_, extents_;
  Buffer<int> sizes_;
  Buffer<kernels::Preparation> reports_;
};

Rejection rejection(const Population& population, const Face& face, std::string reason);

/// Divides a row of points that ends in the delineators.
SealArea to_seal_area(std::span<const double> coordinates, int delineators);

}  // namespace facewright
