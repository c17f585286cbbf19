// How unusual a face is.
#pragma once

#include "facewright/shape_model.hpp"

namespace facewright::model {

class FaceJudge {
 public:
  /// Borrows the model.
  explicit FaceJudge(const ShapeModel& model);

  /// `squares` is the sum of the squares of the face's deviations.
  FaceFigures operator()(const CorrespondenceQuality& quality, std::span<const double> scores, double squares) const;

 private:
  double mahalanobis(std::span<const double> scores) const;

  const ShapeModel& model_;
  std::vector<double> ranked_;
};

}  // namespace facewright::model
