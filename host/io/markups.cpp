// 3D Slicer's .mrk.json.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "host/io/landmark_formats.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

using Markup = nlohmann::ordered_json;

/// Copying a value recurses, so deep nesting would overflow the stack.
Markup parse_markups(const InputFile& file) {
  constexpr int deepest = 64;
  return Markup::parse(file.text(), [&](int depth, Markup::parse_event_t /*event*/, Markup& /*value*/) {
    if (depth > deepest) refuse_file(file, fmt::format("it is not Slicer's markups: it nests over {} deep", deepest));
    return true;
  });
}

double mm_per_markup_unit(const InputFile& file, const Markup& markup, Units otherwise) {
  const auto declared = markup.find("coordinateUnits");
  if (declared == markup.end()) return mm_per(otherwise);
  const auto code = (declared->is_array() ? declared->at(0) : *declared).get<std::string>();
  const std::map<std::string, double> units = {
      {"um", 1e-3}, {"mm", 1}, {"cm", mm_per(Units::cm)}, {"m", mm_per(Units::m)}, {"[in_i]", mm_per(Units::in)}};
  if (!units.contains(code)) refuse_file(file, fmt::format("{} is not a known unit of length", excerpt(code)));
  return units.at(code);
}

void add_markup(const InputFile& file, const Markup& markup, Units units, LandmarkSet& set) {
  const std::string type = markup.value("type", "Fiducial");
  const bool is_curve = type == "Curve" || type == "ClosedCurve";
  if (!is_curve && type != "Fiducial") return;
  const Space space = parse_space(file, markup.value("coordinateSystem", "LPS"));
  if (set.space == Space::undeclared) set.space = space;
  const double mm = mm_per_markup_unit(file, markup, units);
  const double across = space == set.space ? mm : -mm;

  if (is_curve) set.curves.emplace_back();
  for (const Markup& point : markup.value("controlPoints", Markup::array())) {
    std::optional<Point> position;
    if (point.value("positionStatus", "defined") == "defined") {
      const auto [x, y, z] = point.at("position").get<std::array<double, 3>>();
      position = Point{across * x, across * y, mm * z};
    }
    if (!is_curve) set.landmarks.push_back({point.value("label", ""), position});
    if (is_curve && position) set.curves.back().push_back(*position);
  }
}

}  // namespace

std::vector<LandmarkSet> read_markups(const InputFile& file, const ReadOptions& options) try {
  const Markup document = parse_markups(file);
  LandmarkSet set;
  for (const Markup& markup : document.at("markups")) add_markup(file, markup, options.units, set);
  return {set};
} catch (const Markup::exception& error) {
  refuse_file(file, fmt::format("it is not Slicer's markups: {}", escaped(error.what())));
}

}  // namespace facewright::io
