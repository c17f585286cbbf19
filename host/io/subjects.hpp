// subjects.csv: a row for each person, with the column `face` and any others.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "kernels/core/workers.hpp"

namespace facewright::io {

bool is_subjects_table(const std::filesystem::path& file);

/// The faces whose `exclude` is anything but blank, 0, no or false. It may give the reason.
std::set<std::string> read_exclusions(const kernels::Workers& workers, const std::filesystem::path& file);

}  // namespace facewright::io
