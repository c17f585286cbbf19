// How well a line lies on its scan.
#pragma once

#include <span>

#include "host/seal/face_features.hpp"

namespace facewright::seal {

/// Takes the line in the face's frame, at even steps. Throws InputError if it crosses a wide hole.
SealQuality judge_line(const FaceSurface& surface, const MappedFace& face, std::span<const Point> line);

/// Such as "on the left cheek".
std::string describe_place(const Features& features, Point site);

}  // namespace facewright::seal
