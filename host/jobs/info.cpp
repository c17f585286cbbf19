#include <fmt/core.h>

#include "facewright/error.hpp"
#include "facewright/scan_io.hpp"
#include "host/io/landmark_formats.hpp"
#include "host/io/mesh_formats.hpp"
#include "host/io/output_folder.hpp"
#include "host/io/population_table.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"
#include "host/jobs/json.hpp"

namespace facewright {
namespace {

using jobs::Json;

Json point_json(Point point) { return Json::array({point.x, point.y, point.z}); }

Json defects_json(const MeshDefects& defects) {
  return {{"repeated_vertices", defects.repeated_vertices},
          {"unused_vertices", defects.unused_vertices},
          {"zero_area_triangles", defects.zero_area_triangles},
          {"open_edges", defects.open_edges},
          {"rims", defects.rims},
          {"non_manifold_edges", defects.non_manifold_edges},
          {"spikes", defects.spikes}};
}

Json mesh_info(const MeshFile& file) {
  // From a face alone, some 150 mm long, to a head with its shoulders.
  constexpr double usual_scan = 230, leeway = 3;
  const auto [low, high] = bounding_box(file.mesh.vertices);
  const Point extent = {high.x - low.x, high.y - low.y, high.z - low.z};
  const std::optional<Units> units = io::likely_units(std::max({extent.x, extent.y, extent.z}), usual_scan, leeway);
  return {{"kind", file.mesh.triangles.empty() ? "cloud" : "mesh"},
          {"vertices", file.mesh.vertices.size()},
          {"triangles", file.mesh.triangles.size()},
          {"polygons", file.polygons},
          {"low", point_json(low)},
          {"high", point_json(high)},
          {"extent", point_json(extent)},
          {"likely_units", units ? Json(name(*units)) : Json(nullptr)},
          {"space", name(file.space)},
          {"defects", defects_json(find_defects(file.mesh))}};
}

Json landmarks_info(std::span<const LandmarkSet> sets, std::vector<std::string>& notes) {
  const LandmarkSet& first = sets.front();
  Json points = Json::array();
  for (const auto& [label, position] : first.landmarks) {
    points.push_back({{"label", label}, {"position", position ? point_json(*position) : Json(nullptr)}});
  }
  try {
    match_landmarks(first.landmarks);
  } catch (const InputError& error) {
    notes.push_back(fmt::format("these cannot place a seal line: {}", error.what()));
  }
  return {{"kind", "landmarks"},
          {"specimens", sets.size()},
          {"dimensions", first.dimensions},
          {"space", name(first.space)},
          {"curves", first.curves.size()},
          {"landmarks", first.landmarks.size()},
          {"points", points}};
}

Json population_info(const Population& population) {
  return {{"kind", "population"},
          {"faces", population.faces.size()},
          {"rejected", population.rejected.size()},
          {"points", population.points.size()}};
}

/// Defects and points get a line each too.
std::string as_lines(const Json& info) {
  std::string text;
  const auto add = [&](std::string_view key, const Json& value) {
    text += fmt::format("{:<21} {}", io::escaped(key),
                        value.is_string() ? value.get<std::string>() + '\n' : io::json_text(value, -1));
  };
  for (const auto& [key, value] : info.items()) {
    if (value.is_object()) {
      for (const auto& [defect, count] : value.items()) add(defect, count);
    } else if (key == "points" && value.is_array()) {
      for (const Json& point : value) add("  " + point["label"].get<std::string>(), point["position"]);
    } else {
      add(key, value);
    }
  }
  return text;
}

}  // namespace

InfoOutcome run_info(const std::filesystem::path& file, const ExecutorOptions& execution) {
  ExecutorOptions on_host = execution;
  on_host.device = Device::cpu;
  const Executor executor(on_host);
  InfoOutcome outcome;
  Json info;
  if (io::is_mesh_file(file)) {
    info = mesh_info(read_mesh(executor, file));
  } else if (io::holds_scans(file)) {
    info = {{"kind", "scans"}, {"faces", io::list_scans(executor.workers(), file).scans.size()}};
  } else if (io::landmark_file_id(file) && !io::is_population_table(file)) {
    info = landmarks_info(read_landmarks(file), outcome.notes);
  } else {
    info = population_info(read_population(executor, file));
  }
  outcome.text = as_lines(info);
  Json summary = {{"version", version()}, {"file", file.string()}};
  summary.update(info);
  summary["notes"] = outcome.notes;
  outcome.summary = io::json_text(summary);
  return outcome;
}

}  // namespace facewright
