// A kriged face as a shaded solid, turned so that its relief shows.
#pragma once

#include "facewright/inspection.hpp"
#include "host/report/html.hpp"

namespace facewright::report {

/// The height is in pixels.
Html relief_plot(const Inspection& face, double height);

}  // namespace facewright::report
