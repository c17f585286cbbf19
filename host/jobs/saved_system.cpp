#include "host/jobs/saved_system.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/text.hpp"
#include "host/jobs/json.hpp"

namespace facewright {
namespace {

using jobs::array_of;
using jobs::Json;
/// Unlike Json, it never copies what it has parsed, which deep nesting would turn into deep recursion.
using Saved = nlohmann::json;

constexpr int saved_system_format = 1;

Json points_json(const std::vector<Point>& points) {
  return array_of(points, [](const Point& point) { return Json::array({point.x, point.y, point.z}); });
}

std::vector<Point> points_from(const Saved& json) {
  std::vector<Point> points;
  for (const Saved& point : json) points.push_back({point.at(0), point.at(1), point.at(2)});
  return points;
}

Json matrix_json(const Matrix& matrix) {
  Json rows = Json::array();
  for (Index row = 0; row < matrix.rows; ++row) rows.push_back(matrix.row(row));
  return rows;
}

Matrix matrix_from(const Saved& rows) {
  Array<double> values;
  for (const Saved& row : rows) {
    if (row.size() != rows.at(0).size()) throw InputError("the rows of a table differ in length");
    for (const Saved& value : row) values.push_back(value);
  }
  return {std::ssize(rows), rows.empty() ? 0 : std::ssize(rows.at(0)), std::move(values)};
}

template <class Values>
auto named(const Saved& json, const Values& values) {
  const auto found = std::ranges::find(values, json.get<std::string>(), [](auto value) { return name(value); });
  if (found == values.end()) throw InputError(fmt::format("{} is not known", io::excerpt(json.get<std::string>())));
  return *found;
}

int whole_from(const Saved& json) {
  if (!json.is_number_unsigned() || json > std::numeric_limits<int>::max())
    throw InputError("a count is not a whole number");
  return json;
}

std::optional<double> optional_from(const Saved& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<double>());
}

Ranges ranges_from(const Saved& json) { return {json.at("x"), json.at("y")}; }

SizingOptions options_from(const Saved& json) {
  SizingOptions options{.preparation = {named(json.at("orient"), std::array{Orientation::midline, Orientation::pca}),
                                        named(json.at("sparse"), std::array{Sparsing::even, Sparsing::deviation}),
                                        whole_from(json.at("points")), json.at("mirror")},
                        .features = {},
                        .components = whole_from(json.at("components")),
                        .clustering = {.clusters = whole_from(json.at("sizes")),
                                       .fuzziness = optional_from(json.at("fuzziness")),
                                       .restarts = whole_from(json.at("restarts")),
                                       .seed = json.at("seed")},
                        .prototype = named(json.at("prototype"), std::array{Prototype::mean, Prototype::face}),
                        .issue = named(json.at("issue"), std::array{Issue::least_mismatch, Issue::highest_membership}),
                        .objective = named(json.at("objective"), std::array{Objective::mean, Objective::coverage}),
                        .tolerance = optional_from(json.at("tolerance")),
                        .max_gap = optional_from(json.at("max_gap")),
                        .accommodate = optional_from(json.at("accommodate")),
                        .folds = whole_from(json.at("folds"))};
  for (const Saved& set : json.at("features")) options.features.push_back(named(set, all_feature_sets));
  if (const Saved& ranges = json.at("range"); !ranges.is_null()) options.ranges = ranges_from(ranges);
  if (const Saved& sweep = json.at("sweep"); !sweep.is_null())
    options.sweep = {whole_from(sweep.at(0)), whole_from(sweep.at(1))};
  if (json.contains("density")) {
    const Saved& count = json.at("count");
    options.density = {json.at("density"), count == "all" ? ModeCount{.all = true} : ModeCount{whole_from(count)}};
  }
  return options;
}

Json size_json(const Size& size) {
  return {{"representative", size.representative},
          {"length_mm", size.length},
          {"width_mm", size.width},
          {"depth_mm", size.depth},
          {"prototype",
           {{"seal", points_json(size.prototype.seal)}, {"delineators", points_json(size.prototype.delineators)}}}};
}

Size size_from(const Saved& json) {
  const Saved& prototype = json.at("prototype");
  return {{points_from(prototype.at("seal")), points_from(prototype.at("delineators"))},
          json.at("length_mm"),
          json.at("width_mm"),
          json.at("depth_mm"),
          json.at("representative")};
}

Json model_json(const FeatureModel& model) {
  return {
      {"features", name(model.set)},
      {"fuzziness", model.fuzziness},
      {"centres", matrix_json(model.centres)},
      {"mean_form", points_json(model.mean_form)},
      {"klt",
       {{"mean", model.basis.mean}, {"axes", matrix_json(model.basis.axes)}, {"variances", model.basis.variances}}}};
}

FeatureModel model_from(const Saved& json) {
  const Saved& klt = json.at("klt");
  return {named(json.at("features"), all_feature_sets),
          points_from(json.at("mean_form")),
          {klt.at("mean").get<std::vector<double>>(), matrix_from(klt.at("axes")),
           klt.at("variances").get<std::vector<double>>()},
          matrix_from(json.at("centres")),
          json.at("fuzziness")};
}

Json sealing_json(const std::optional<SealOptions>& sealing) {
  if (!sealing) return nullptr;
  Json json = {{"line", name(sealing->line)}};
  if (const auto& drawn = sealing->seal_template)
    json["template"] = {{"line", points_json(drawn->line)}, {"anchors", points_json(drawn->anchors)}};
  return json;
}

std::optional<SealOptions> sealing_from(const Saved& json) {
  if (json.is_null()) return {};
  SealOptions sealing{named(json.at("line"), std::array{SealLine::under_chin, SealLine::above_chin})};
  if (json.contains("template"))
    sealing.seal_template = {points_from(json.at("template").at("line")),
                             points_from(json.at("template").at("anchors"))};
  return sealing;
}

SizingSystem system_from(const Saved& json) {
  SizingSystem system{.options = options_from(json.at("options")),
                      .ranges = ranges_from(json.at("ranges")),
                      .model = model_from(json.at("model")),
                      .screen = {points_from(json.at("screen").at("mean_line")), json.at("screen").at("mismatch_mm")},
                      .sealing = sealing_from(json.at("sealing"))};
  system.limits = {json.at("tolerance_mm"), system.options.max_gap,
                   named(json.at("tolerance_basis"),
                         std::array{ToleranceBasis::convention, ToleranceBasis::user, ToleranceBasis::fit_tests})};
  for (const Saved& size : json.at("sizes")) system.sizes.push_back(size_from(size));
  validate(system);
  return system;
}

}  // namespace

std::string jobs::saved_system_text(const SizingSystem& system) {
  Json json = {{"format_version", saved_system_format}, {"version", version()}};
  json.update(options_json(system.options));
  json["tolerance_mm"] = system.limits.tolerance;
  json["tolerance_basis"] = name(system.limits.basis);
  json["ranges"] = {{"x", system.ranges.x}, {"y", system.ranges.y}};
  json["screen"] = {{"mean_line", points_json(system.screen.mean_line)}, {"mismatch_mm", system.screen.most_mismatch}};
  json["sealing"] = sealing_json(system.sealing);
  json["model"] = model_json(system.model);
  json["sizes"] = array_of(system.sizes, size_json);
  return io::json_text(json, -1);
}

SizingSystem read_system(const std::filesystem::path& path) {
  constexpr Index most_bytes = Index{1} << 28;
  std::error_code absent;
  const io::InputFile file(std::filesystem::is_directory(path, absent) ? path / "sizing.json" : path);
  const auto damaged = [&](const std::exception& error) {
    return InputError(
        fmt::format("{} is damaged, or is not a saved sizing system: {:.200}", file.name(), io::escaped(error.what())));
  };
  int format = 0;
  try {
    const Saved json = Saved::parse(file.text(most_bytes));
    format = whole_from(json.at("format_version"));
    if (format <= saved_system_format) return system_from(json);
  } catch (const Saved::exception& error) {
    throw damaged(error);
  } catch (const InputError& error) {
    throw damaged(error);
  }
  throw InputError(
      fmt::format("{} has format version {}, which needs a newer Facewright than {}", file.name(), format, version()));
}

}  // namespace facewright
