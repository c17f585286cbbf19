// Experimental variograms beside their model, and the anisotropy rose.
#pragma once

#include <span>

#include "facewright/inspection.hpp"
#include "host/report/page.hpp"

namespace facewright::report {

/// The variograms are as in Inspection. `source` is a sentence that says whose they are.
void add_variogram_figure(Page& page, std::span<const DirectionalVariogram> variograms, double sill,
                          const Ranges& ranges, const Html& source);

}  // namespace facewright::report
