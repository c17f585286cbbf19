#include "host/jobs/json.hpp"

#include <algorithm>

#include "host/io/output_folder.hpp"

namespace facewright {
namespace jobs {
namespace {

constexpr int saved_system_format = 1;

template <class Range, class Convert>
Json array_of(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json points_json(const std::vector<Point>& points) {
  return array_of(points, [](const Point& point) { return Json::array({point.x, point.y, point.z}); });
}

Json matrix_json(const Matrix& matrix) {
  Json rows = Json::array();
  for (Index row = 0; row < matrix.rows; ++row) rows.push_back(matrix.row(row));
  return rows;
}

Json ranges_json(const std::optional<Ranges>& ranges) {
  return ranges ? Json{{"x", ranges->x}, {"y", ranges->y}} : Json(nullptr);
}

Json preparation_json(const PreparationOptions& options, const std::optional<Ranges>& ranges) {
  return {{"orient", name(options.orientation)},
          {"sparse", name(options.sparsing)},
          {"points", options.points},
          {"mirror", options.mirror},
          {"range", ranges_json(ranges)}};
}

Json count_json(const ModeCount& count) { return count.all ? Json("all") : Json(count.each_end); }

Json density_json(const std::optional<DensityOptions>& density) {
  return density ? Json{{"density", density->step}, {"count", count_json(density->count)}} : Json::object();
}

Json sizes_json(const Sizing& sizing) {
  int number = 0;
  return array_of(sizing.sizes, [&](const Size& size) -> Json {
    return {{"size", ++number},
            {"count", size.count},
            {"tariff_percent", size.tariff_percent},
            {"representative", size.representative},
            {"length_mm", size.length},
            {"width_mm", size.width},
            {"depth_mm", size.depth}};
  });
}

Json candidate_json(const Candidate& candidate) {
  return {{"features", name(candidate.set)},
          {"components", candidate.components},
          {"mismatch_to_representative_mm", candidate.mismatch_to_representative},
          {"mismatch_to_mean_form_mm", candidate.mismatch_to_mean_form},
          {"fuzziness", candidate.clustering.fuzziness},
          {"objective", candidate.clustering.objective},
          {"partition_coefficient", candidate.clustering.partition_coefficient},
          {"restarts_at_best", candidate.clustering.restarts_at_best},
          {"safety_factor", candidate.safety_factor}};
}

Json scans_json(std::span<const ScanReport> scans) {
  const auto count = [&](ScanFate fate) { return std::ranges::count(scans, fate, &ScanReport::fate); };
  return {{"drawn", count(ScanFate::drawn)},
          {"flagged", count_flagged(scans)},
          {"excluded", count(ScanFate::excluded)},
          {"set_aside", count(ScanFate::set_aside)}};
}

Json seconds_json(const Stopwatch& stopwatch) {
  Json seconds = Json::object();
  for (const StageTime& time : stopwatch.stages()) seconds[time.stage] = seconds.value(time.stage, 0.0) + time.seconds;
  seconds["total"] = stopwatch.total();
  return seconds;
}

}  // namespace

Json options_json(const SizingOptions& options) {
  const FuzzyOptions& clustering = options.clustering;
  Json json = {{"sizes", clustering.clusters},
               {"features", array_of(options.features, [](FeatureSet set) { return name(set); })},
               {"components", options.components},
               {"fuzziness", clustering.fuzziness ? Json(*clustering.fuzziness) : Json(nullptr)},
               {"restarts", clustering.restarts},
               {"seed", clustering.seed},
               {"prototype", name(options.prototype)},
               {"issue", name(options.issue)},
               {"tolerance", options.tolerance}};
  json.update(preparation_json(options.preparation, options.ranges));
  json.update(density_json(options.density));
  return {{"options", json}};
}

Json options_json(const InspectionOptions& options, const std::optional<DensityOptions>& density) {
  Json json = preparation_json(options.preparation, options.ranges);
  json.update(density_json(density));
  return {{"options", json}};
}

Json options_json(const Ranges& ranges, const ModeCount& count) {
  return {{"options", {{"range", ranges_json(ranges)}, {"count", count_json(count)}}}};
}

Json source_json(const FolderJob& job) {
  Json options = {{"units", name(job.reading.units)}, {"missing", job.reading.missing}};
  if (const SealingOptions& sealing = job.sealing; !sealing.template_line.empty()) {
    options.update({{"template", sealing.template_line.string()}, {"template_scan", sealing.template_scan.string()}});
  } else if (io::holds_scans(job.population)) {
    options["line"] = name(sealing.line);
  }
  return {{"population", job.population.string()}, {"options", options}};
}

Json source_json(const SynthesisOptions& options) {
  return {{"synthesis",
           {{"count", options.count}, {"seed", options.seed}, {"take", options.take}, {"spread", options.spread}}}};
}

Json figures_json(const Sizing& sizing, const SizingOptions& options) {
  const auto count = [&](bool SizedFace::*flag) { return std::ranges::count(sizing.faces, true, flag); };
  const Fit fit = overall_fit(sizing);
  const bool is_default_tolerance = options.tolerance == SizingOptions{}.tolerance;
  const auto winner = std::ranges::find(sizing.candidates, sizing.model.set, &Candidate::set);
  return {{"faces", sizing.faces.size()},
          {"rejected", sizing.rejected.size()},
          {"outliers", count(&SizedFace::outlier)},
          {"indeterminate", count(&SizedFace::indeterminate)},
          {"features", name(sizing.model.set)},
          {"mean_mismatch_mm", fit.mean_mismatch},
          {"fit_percent", fit.percent_fitted},
          {"tolerance_mm", options.tolerance},
          {"tolerance_basis", is_default_tolerance ? "a convention, not a standard or a leak test" : "set by the user"},
          {"restarts_at_best", winner->clustering.restarts_at_best},
          {"ranges", ranges_json(sizing.ranges)},
          {"sizes", sizes_json(sizing)},
          {"candidates", array_of(sizing.candidates, candidate_json)}};
}

Json figures_json(const Inspection& inspection) {
  const Measures& measures = inspection.measures;
  return {{"faces", 1},
          {"face", inspection.face},
          {"repairs", describe(inspection.repairs)},
          {"length_mm", measures.length},
          {"width_mm", measures.width},
          {"sill", measures.sill},
          {"range_x", measures.range_x},
          {"range_y", measures.range_y},
          {"ranges", ranges_json(inspection.ranges)}};
}

Json figures_json(const SurfaceModes& surface) {
  const Modes& modes = surface.modes;
  return {
      {"points", surface.points.size()},
      {"sill", surface.residuals.sill},
      {"leading_eigenvalue", modes.leading.values.front()},
      {"global_eigenvalue", modes.global.values.empty() ? modes.leading.values.back() : modes.global.values.front()}};
}

Json summary_json(const Workload& workload, std::span<const std::string> notes, const Stopwatch& stopwatch,
                  std::initializer_list<Json> parts) {
  Json summary = {{"version", version()},
                  {"simulated", is_simulated(workload.population)},
                  {"device", name(workload.executor.device())},
                  {"hardware", workload.executor.description()},
                  {"faces", workload.population.faces.size()}};
  for (const Json& part : parts) summary.update(part, /*merge_objects=*/true);
  if (!workload.scans.empty()) summary["scans"] = scans_json(workload.scans);
  summary["notes"] = notes;
  summary["seconds"] = seconds_json(stopwatch);
  return summary;
}

Json saved_system_json(const Sizing& sizing, const SizingOptions& options) {
  Json system = {{"format_version", saved_system_format}, {"version", version()}};
  system.update(options_json(options));
  system["ranges"] = ranges_json(sizing.ranges);
  system["sizes"] = sizes_json(sizing);
  for (std::size_t i = 0; i < sizing.sizes.size(); ++i) {
    const SealArea& area = sizing.sizes[i].prototype;
    system["sizes"][i]["prototype"] = {{"seal", points_json(area.seal)},
                                       {"delineators", points_json(area.delineators)}};
  }
  const FeatureModel& model = sizing.model;
  system["model"] = {
      {"features", name(model.set)},
      {"fuzziness", model.fuzziness},
      {"centres", matrix_json(model.centres)},
      {"mean_form", points_json(model.mean_form)},
      {"klt",
       {{"mean", model.basis.mean}, {"axes", matrix_json(model.basis.axes)}, {"variances", model.basis.variances}}}};
  return system;
}

}  // namespace jobs

std::string summarise(std::span<const DeviceReport> devices) {
  const auto device_json = [](const DeviceReport& report) -> jobs::Json {
    return {{"device", name(report.device)}, {"works", report.works}, {"detail", report.detail}};
  };
  return io::json_text({{"version", version()}, {"devices", jobs::array_of(devices, device_json)}});
}

}  // namespace facewright
