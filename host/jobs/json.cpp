#include "host/jobs/json.hpp"

#include <algorithm>
#include <utility>

#include "host/io/output_folder.hpp"

namespace facewright {
namespace jobs {
namespace {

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

Json interval_json(const Share& share) { return Json::array({share.low, share.high}); }

Json fit_json(const FitFigures& fit) {
  Json within = Json::object();
  for (const int mm : tabled_tolerances) within[std::to_string(mm)] = fit.percent_within(mm);
  return {{"mean_mismatch_mm", fit.mean_mismatch}, {"fit_percent", fit.percent_fitted}, {"percent_within_mm", within}};
}

Json fit_tests_json(const ToleranceEstimate& estimate) {
  return {{"tests", estimate.tests},
          {"passes", estimate.passes},
          {"concordance", estimate.concordance},
          {"tolerance_mm", value_or_null(estimate.tolerance)},
          {"interval_mm", estimate.tolerance ? Json::array({estimate.low, estimate.high}) : Json(nullptr)}};
}

Json sizes_json(const Sizing& sizing) {
  int number = 0;
  return array_of(sizing.sizes, [&](const Size& size) -> Json {
    const Share& tariff = sizing.everyone.tariffs[number++];
    return {{"size", number},
            {"count", size.count},
            {"tariff_percent", size.tariff_percent},
            {"tariff_interval_percent", interval_json(tariff)},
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
          {"xie_beni", candidate.clustering.xie_beni},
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
               {"fuzziness", value_or_null(clustering.fuzziness)},
               {"restarts", clustering.restarts},
               {"seed", clustering.seed},
               {"prototype", name(options.prototype)},
               {"issue", name(options.issue)},
               {"objective", name(options.objective)},
               {"tolerance", value_or_null(options.tolerance)},
               {"max_gap", value_or_null(options.max_gap)},
               {"sweep", options.sweep ? Json::array({options.sweep->fewest, options.sweep->most}) : Json(nullptr)},
               {"accommodate", value_or_null(options.accommodate)},
               {"folds", options.folds}};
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
  } else if (!sealing.seal_template && io::holds_scans(job.population)) {
    options["line"] = name(sealing.line);
  }
  const SurveyColumns& columns = job.columns;
  if (!job.subjects.empty()) options["subjects"] = job.subjects.string();
  if (!columns.weights.empty()) options["weights"] = columns.weights;
  if (!columns.fit_test.empty())
    options.update({{"fit_test", columns.fit_test}, {"pass_mark", value_or_null(columns.pass_mark)}});
  if (!columns.by.empty()) options["by"] = columns.by;
  return {{"population", job.population.string()}, {"options", options}};
}

Json source_json(const SynthesisOptions& options) {
  return {{"synthesis",
           {{"count", options.count}, {"seed", options.seed}, {"take", options.take}, {"spread", options.spread}}}};
}

Json figures_json(const Sizing& sizing) {
  const auto count = [&](bool SizedFace::* flag) { return std::ranges::count(sizing.faces, true, flag); };
  constexpr std::array bases = {"a convention, not a standard or a leak test", "set by the user",
                                "estimated from fit tests"};
  const GroupFit& everyone = sizing.everyone;
  Json figures = {{"faces", sizing.faces.size()},
                  {"rejected", sizing.rejected.size()},
                  {"outliers", count(&SizedFace::outlier)},
                  {"indeterminate", count(&SizedFace::indeterminate)},
                  {"custom", everyone.custom},
                  {"features", name(sizing.model.set)}};
  figures.update(fit_json(everyone.fit));
  figures.update({{"fit_interval_percent", interval_json(everyone.fitted)},
                  {"held_out", everyone.held_out ? fit_json(*everyone.held_out) : Json(nullptr)},
                  {"tolerance_mm", sizing.limits.tolerance},
                  {"tolerance_basis", bases.at(std::to_underlying(sizing.limits.basis))},
                  {"max_gap_limit_mm", value_or_null(sizing.limits.max_gap)},
                  {"ranges", ranges_json(sizing.ranges)},
                  {"sizes", sizes_json(sizing)}});
  if (sizing.fit_tests) figures["fit_tests"] = fit_tests_json(*sizing.fit_tests);
  if (sizing.candidates.empty()) return figures;
  figures["restarts_at_best"] =
      std::ranges::find(sizing.candidates, sizing.model.set, &Candidate::set)->clustering.restarts_at_best;
  figures["candidates"] = array_of(sizing.candidates, candidate_json);
  if (sizing.options.accommodate) {
    figures["accommodation"] = {{"met", is_accommodated(sizing)}, {"verdict", describe_accommodation(sizing)}};
  }
  return figures;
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

}  // namespace jobs

std::string summarise(std::span<const DeviceReport> devices) {
  const auto device_json = [](const DeviceReport& report) -> jobs::Json {
    return {{"device", name(report.device)}, {"works", report.works}, {"detail", report.detail}};
  };
  return io::json_text({{"version", version()}, {"devices", jobs::array_of(devices, device_json)}});
}

}  // namespace facewright
