// A reader for each format of landmarks.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "facewright/scan_io.hpp"
#include "host/io/file.hpp"

namespace facewright::io {

/// Each gives lengths in mm.
std::vector<LandmarkSet> read_landmark_table(const InputFile& file, const ReadOptions& options);
std::vector<LandmarkSet> read_fcsv(const InputFile& file, const ReadOptions& options);
std::vector<LandmarkSet> read_markups(const InputFile& file, const ReadOptions& options);
std::vector<LandmarkSet> read_picked_points(const InputFile& file, const ReadOptions& options);
std::vector<LandmarkSet> read_tps(const InputFile& file, const ReadOptions& options);

struct Specimen {
  LandmarkSet set;
  Index line = 0;  ///< Where it starts, or of its fault
  std::string fault;
  std::optional<double> scale;  ///< Its SCALE=, which has been applied
};

/// A bad specimen does not stop the rest.
std::vector<Specimen> read_tps_specimens(const InputFile& file, const ReadOptions& options);

/// The file's name without its format's ending: "ID" for ID.mrk.json or ID_picked_points.pp. Unset for other files.
std::optional<std::string> landmark_file_id(const std::filesystem::path& path);

/// Whether a field is NA, NaN or one of the user's codes. `value` is the field as a number.
bool is_missing_value(std::string_view field, double value, const ReadOptions& options);

template <class Change>
void for_each_point(LandmarkSet& set, const Change& change) {
  for (Landmark& each : set.landmarks) {
    if (each.position) change(*each.position);
  }
  for (std::vector<Point>& curve : set.curves) std::ranges::for_each(curve, change);
}

/// Slicer's name or number for a space. Throws InputError for any other.
Space parse_space(const InputFile& file, std::string_view text);

}  // namespace facewright::io
