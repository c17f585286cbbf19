#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/io/landmark_formats.hpp"
#include "host/io/number.hpp"
#include "host/io/text.hpp"

namespace facewright {
namespace io {
namespace {

constexpr Index max_landmark_file_bytes = Index{16} << 20;

struct LandmarkFormat {
  std::string_view ending;
  std::vector<LandmarkSet> (*read)(const InputFile&, const ReadOptions&);
};

const LandmarkFormat* landmark_format_of(const std::filesystem::path& path) {
  static constexpr std::array<LandmarkFormat, 7> formats = {{{".csv", read_landmark_table},
                                                             {".tsv", read_landmark_table},
                                                             {".fcsv", read_fcsv},
                                                             {".mrk.json", read_markups},
                                                             {"_picked_points.pp", read_picked_points},
                                                             {".pp", read_picked_points},
                                                             {".tps", read_tps}}};
  const std::string name = lower_case(path.filename().string());
  const auto* found = std::ranges::find_if(formats, [&](const auto& format) { return name.ends_with(format.ending); });
  return found == formats.end() ? nullptr : found;
}

}  // namespace

std::optional<std::string> landmark_file_id(const std::filesystem::path& path) {
  const LandmarkFormat* format = landmark_format_of(path);
  if (format == nullptr) return std::nullopt;
  const std::string name = path.filename().string();
  return name.substr(0, name.size() - format->ending.size());
}

bool is_missing_value(std::string_view field, double value, const ReadOptions& options) {
  const auto is_code = [&](const std::string& code) { return code == field || parse_number(code, '.') == value; };
  const std::string word = lower_case(field);
  return word == "na" || word == "nan" || std::ranges::any_of(options.missing, is_code);
}

Space parse_space(const InputFile& file, std::string_view text) {
  const std::string space = lower_case(text);
  if (space == "ras" || space == "0") return Space::ras;
  if (space == "lps" || space == "1") return Space::lps;
  refuse_file(file, fmt::format("the coordinate system is {}, and must be RAS or LPS", excerpt(text)));
}

}  // namespace io

std::vector<LandmarkSet> read_landmarks(const std::filesystem::path& file, const ReadOptions& options) {
  const io::InputFile input(file);
  const io::LandmarkFormat* format = io::landmark_format_of(file);
  if (format == nullptr)
    io::refuse_file(input, "a landmark file's name must end in .csv, .fcsv, .mrk.json, .pp or .tps");
  if (input.size() > io::max_landmark_file_bytes)
    io::refuse_file(input, "it is over the limit of 16 MiB for landmarks");
  std::vector<LandmarkSet> sets = format->read(input, options);
  const auto is_empty = [](const LandmarkSet& set) { return set.landmarks.empty() && set.curves.empty(); };
  if (std::ranges::all_of(sets, is_empty)) io::refuse_file(input, "it holds no points");
  return sets;
}

LandmarkSet in_space_of_mesh(LandmarkSet set, Space mesh_space) {
  if (set.space == Space::undeclared || (set.space == Space::ras) == (mesh_space == Space::ras)) return set;
  io::for_each_point(set, [](Point& point) { point = {-point.x, -point.y, point.z}; });
  set.space = set.space == Space::ras ? Space::lps : Space::ras;
  return set;
}

}  // namespace facewright
