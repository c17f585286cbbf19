// Small pictures of a scan with its seal area.
#pragma once

#include <string>

#include "facewright/seal.hpp"

namespace facewright::report {

/// An SVG element with the face from the front and from its right. The line has the class "line", and the delineators
/// "marks".
std::string portrait_svg(const SealDrawing& drawing);

}  // namespace facewright::report
