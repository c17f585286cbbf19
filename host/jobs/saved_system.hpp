// sizing.json: all that is needed to give a new face a size. read_system reads it back.
#pragma once

#include <string>

#include "facewright/sizing.hpp"

namespace facewright::jobs {

std::string saved_system_text(const SizingSystem& system);

}  // namespace facewright::jobs
