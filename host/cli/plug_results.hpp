// Plugs as a person reads of them on a terminal.
#pragma once

#include <span>
#include <string>

#include "facewright/jobs.hpp"

namespace facewright::cli {

std::string show(const PlugOutcome& outcome);
/// Nothing if none was made.
std::string show(std::span<const SizePlug> plugs);

}  // namespace facewright::cli
