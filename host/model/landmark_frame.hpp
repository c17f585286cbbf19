// The mean landmarks, and the face's place around them.
#pragma once

#include "facewright/correspondence.hpp"

namespace facewright::model {

/// By generalised Procrustes without scaling, on a Reference's axes.
FaceLandmarks mean_landmarks(std::span<const FaceLandmarks> everyones);

/// With nasion in the place of sellion or the other way round, by their usual distance apart.
FaceLandmarks with_bridge_moved(FaceLandmarks landmarks, bool to_nasion);

/// See CorrespondenceQuality::landmark_shift.
double landmark_shift(FaceLandmarks own, const FaceLandmarks& mean);

/// Whether a point that is warped onto these lies on the front of the face, between brows, cheeks and chin.
bool is_central(const FaceLandmarks& mean, Point point);

}  // namespace facewright::model
