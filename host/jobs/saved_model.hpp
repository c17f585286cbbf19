// model.npz.
#pragma once

#include "facewright/model_jobs.hpp"
#include "host/io/file.hpp"

namespace facewright::jobs {

inline constexpr std::string_view model_file_name = "model.npz";

void write_model(io::OutputFile file, const ShapeModel& model);

/// The file that a path to it, or to its folder, stands for.
std::filesystem::path model_file(const std::filesystem::path& path);

}  // namespace facewright::jobs
