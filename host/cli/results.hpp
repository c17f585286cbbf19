// Results as a person reads them on a terminal.
#pragma once

#include <span>
#include <string>

#include "facewright/jobs.hpp"

namespace facewright::cli {

std::string show(const Sizing& sizing);
std::string show(const AssignOutcome& outcome);
std::string show(const Inspection& inspection);
std::string show(const SurfaceModes& surface);
std::string show(const SealFiles& files, const Population& drawn);
std::string show(std::span<const DeviceReport> devices);
/// Their number and the first few; nothing if there are none. `table` lists them all, unless it is empty.
std::string show(std::span<const Rejection> rejected, const std::filesystem::path& table,
                 std::string_view noun = "face");

}  // namespace facewright::cli
