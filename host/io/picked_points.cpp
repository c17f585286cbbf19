// MeshLab's .pp.
#include <fmt/core.h>

#include <pugixml.hpp>

#include "host/io/landmark_formats.hpp"
#include "host/io/number.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {

std::vector<LandmarkSet> read_picked_points(const InputFile& file, const ReadOptions& options) {
  const std::string text = file.text();
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    refuse_file(file, fmt::format("it is not XML: {} at byte {}", lower_case(parsed.description()), parsed.offset));
  }
  LandmarkSet set;
  for (const pugi::xml_node point : document.document_element().children("point")) {
    const auto coordinate = [&](const char* axis) {
      const char* const field = point.attribute(axis).value();
      const std::optional<double> value = parse_number(field, '.');
      if (value) return mm_per(options.units) * *value;
      refuse_file(file, fmt::format("{} of point {} is {}, which is not a finite number", axis, set.landmarks.size(),
                                    excerpt(field)));
    };
    Landmark& added = set.landmarks.emplace_back(Landmark{point.attribute("name").value()});
    if (point.attribute("active").as_bool(true))
      added.position = Point{coordinate("x"), coordinate("y"), coordinate("z")};
  }
  return {set};
}

}  // namespace facewright::io
