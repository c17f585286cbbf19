#include "host/jobs/plug_files.hpp"

#include <fmt/core.h>

#include <array>

#include "host/io/cad_writers.hpp"
#include "host/io/shell_table.hpp"
#include "host/jobs/json.hpp"

namespace facewright::jobs {
namespace {

constexpr std::string_view plug_title = "Facewright plug";

}  // namespace

PlugOptions load_plug_options(const PlugSettings& settings, const ReadOptions& reading) {
  PlugOptions options = settings.options;
  validate(options);
  if (!settings.shell_table.empty()) options.sections = io::read_shell_sections(settings.shell_table, reading);
  return options;
}

void write_plug(const Plug& plug, io::OutputFile stl, io::OutputFile dxf) {
  const std::string title = fmt::format("{}; units mm; scale {:.4f}", plug_title, plug.figures.scale);
  io::write_stl(std::move(stl), plug.mesh, title);
  const std::array<io::NamedLoop, 3> curves = {{{"INNER", plug.inner}, {"SEAL", plug.seal}, {"OUTER", plug.outer}}};
  io::write_dxf(std::move(dxf), curves, title);
}

bool is_plug_file(const std::filesystem::path& file) { return io::has_title(io::InputFile(file), plug_title); }

Json plug_options_json(const PlugSettings& settings) {
  const PlugOptions& options = settings.options;
  Json json = {
      {"band_width", options.band_width}, {"rod_diameter", options.rod_diameter}, {"shrinkage", options.shrinkage}};
  if (options.shell_depth) json["shell_depth"] = *options.shell_depth;
  if (!settings.shell_table.empty()) json["shell"] = settings.shell_table.string();
  return json;
}

Json plug_figures_json(const PlugFigures& figures) {
  return {{"scale", figures.scale},
          {"volume_mm3", figures.volume},
          {"shell_depth_mm", figures.shell_depth},
          {"seal_error_mm", figures.seal_error},
          {"least_clearance_mm", figures.least_clearance},
          {"least_wall_mm", figures.least_wall},
          {"flare_mm", figures.flare},
          {"scanned_percent", figures.scanned_percent}};
}

}  // namespace facewright::jobs
