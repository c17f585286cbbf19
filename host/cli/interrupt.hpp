// Ctrl-C.
#pragma once

#include <stop_token>

namespace facewright::cli {

/// A first SIGINT or SIGTERM asks the token to stop, and a second ends the process at once.
/// Call it before any other thread starts.
std::stop_token stop_on_interrupt();

}  // namespace facewright::cli
