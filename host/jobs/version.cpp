#include "facewright/jobs.hpp"

namespace facewright {

std::string_view version() { return FACEWRIGHT_VERSION; }

}  // namespace facewright
