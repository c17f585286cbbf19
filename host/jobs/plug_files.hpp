// What every job that makes plugs reads, writes and records.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "facewright/jobs.hpp"
#include "host/io/file.hpp"

namespace facewright::jobs {

/// With the sections from their file. Throws OptionError or InputError.
PlugOptions load_plug_options(const PlugSettings& settings, const ReadOptions& reading);

/// Both files state the unit and the scale.
void write_plug(const Plug& plug, io::OutputFile stl, io::OutputFile dxf);
bool is_plug_file(const std::filesystem::path& file);

nlohmann::ordered_json plug_options_json(const PlugSettings& settings);
nlohmann::ordered_json plug_figures_json(const PlugFigures& figures);

}  // namespace facewright::jobs
