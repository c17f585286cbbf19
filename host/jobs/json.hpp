// What jobs record as JSON. Lengths are in mm.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "facewright/jobs.hpp"
#include "host/jobs/workload.hpp"
#include "host/sizing/stopwatch.hpp"

namespace facewright::jobs {

using Json = nlohmann::ordered_json;

template <class Range, class Convert>
Json array_of(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json(nullptr);
}

/// The part of a summary that gives the options, under the names that the commands use.
Json options_json(const SizingOptions& options);
Json options_json(const InspectionOptions& options, const std::optional<DensityOptions>& density);
Json options_json(const Ranges& ranges, const ModeCount& count);

/// The part that says where the faces came from.
Json source_json(const FolderJob& job);
Json source_json(const SynthesisOptions& options);

/// The part that gives the main figures.
Json figures_json(const Sizing& sizing);
Json figures_json(const Inspection& inspection);
Json figures_json(const SurfaceModes& surface);

/// What every summary holds, around the job's own `parts`.
Json summary_json(const Workload& workload, std::span<const std::string> notes, const Stopwatch& stopwatch,
                  std::initializer_list<Json> parts);

}  // namespace facewright::jobs
