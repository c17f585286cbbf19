#include "host/model/face_figures.hpp"

#include "kernels/math/value.hpp"

namespace facewright::model {

using namespace kernels;

FaceJudge::FaceJudge(const ShapeModel& model) : model_(model), ranked_(model.scores.rows) {
  for (Index face = 0; face < model.scores.rows; ++face) ranked_[face] = mahalanobis(model.scores.row(face));
  std::ranges::sort(ranked_);
}

double FaceJudge::mahalanobis(std::span<const double> scores) const {
  double squares = 0;
  for (std::size_t k = 0; k < scores.size(); ++k) squares += square(scores[k]) / model_.variances[k];
  return root(squares);
}

FaceFigures FaceJudge::operator()(const CorrespondenceQuality& quality, std::span<const double> scores,
                                  double squares) const {
  for (const double score : scores) squares -= square(score);
  const double distance = mahalanobis(scores);
  const auto nearer = std::ranges::lower_bound(ranked_, distance * (1 - 1e-9)) - ranked_.begin();
  return {quality, describe_doubts(quality, model_.usual),
          root(greater(squares, 0.0) / static_cast<double>(model_.mean.size())), distance,
          ranked_.size() < 4 * scores.size()
              ? NAN
              : 100.0 * static_cast<double>(nearer) / static_cast<double>(ranked_.size())};
}

}  // namespace facewright::model
