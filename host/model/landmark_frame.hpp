// The mean landmarks, and the face's place around them.
#pragma once

#include "facewright/correspondence.hpp"

namespace facewright::model {

/// By generalised Procrustes without scaling, on a Reference's axes.
FaceLandmarks mean_landmarks(std::span<const FaceLandmarks> everyones);

/// Whether a point that is warped onto these lies on the front of the face, between brows, cheeks and chin.
bool is_central(const FaceLandmarks& mean, Point point);

}  // namespace facewright::model
