// Landmarks in rows: a plain table, or Slicer's .fcsv.
#include <fmt/core.h>

#include <algorithm>

#include "host/io/landmark_formats.hpp"
#include "host/io/table.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

using Places = std::array<std::size_t, 3>;

/// Unset if a coordinate is empty or missing.
std::optional<Point> position_in_row(const InputFile& file, const Rows& row, Index line, const Places& places,
                                     const ReadOptions& options) {
  std::array<double, 3> xyz{};
  for (std::size_t axis = 0; axis < xyz.size(); ++axis) {
    const std::string_view field = row[places[axis]];
    const double value = row.number(places[axis]);
    if (field.empty() || is_missing_value(field, value, options)) return std::nullopt;
    if (std::isnan(value)) refuse_line(file, line, fmt::format("{} is not a finite number", excerpt(field)));
    xyz[axis] = mm_per(options.units) * value;
  }
  return Point{xyz[0], xyz[1], xyz[2]};
}

/// What follows "key =" in a comment, or nothing.
std::optional<std::string> fcsv_setting(std::string_view comment, std::string_view key) {
  std::string text = lower_case(comment);
  std::erase(text, ' ');
  const std::string start = fmt::format("#{}=", key);
  return text.starts_with(start) ? std::optional(text.substr(start.size())) : std::nullopt;
}

std::optional<std::size_t> label_column(const Table& table) {
  for (const std::string_view name : {"label", "name", "landmark", "id"}) {
    if (const std::optional<std::size_t> place = table.find(name)) return place;
  }
  // Under any other heading, or none, a column before x holds the labels.
  return table.place(0) > 0 ? std::optional<std::size_t>(0) : std::nullopt;
}

}  // namespace

std::vector<LandmarkSet> read_landmark_table(const InputFile& file, const ReadOptions& options) {
  const Table table(file.name(), xyz_columns, Table::Header::preferred);
  std::optional<std::size_t> label = label_column(table);
  Places places = {table.place(0), table.place(1), table.place(2)};

  LandmarkSet set;
  table.scan_whole([&](Rows& rows) {
    while (rows.next()) {
      if (table.repeats_header(rows)) continue;
      const Index line = table.lines_above_data() + rows.line();
      if (table.has_header()) {
        if (table.has_extra_fields(rows)) refuse_line(file, line, table.describe_extra_fields());
      } else {
        if (set.landmarks.empty() && !rows[3].empty()) label = 0, places = {1, 2, 3};
        if (!rows[places[2] + 1].empty())
          refuse_line(file, line, "with no header that names x, y and z, rows must all be label,x,y,z or all x,y,z");
      }
      set.landmarks.push_back(
          {std::string(label ? rows[*label] : ""), position_in_row(file, rows, line, places, options)});
    }
  });
  return {set};
}

std::vector<LandmarkSet> read_fcsv(const InputFile& file, const ReadOptions& options) {
  // Slicer 5 adds two fields that its header omits. The first says whether the point was placed.
  constexpr std::size_t status_place = 14;
  constexpr std::string_view placed = "2";
  std::vector<std::string> columns = {"id", "x", "y", "z", "ow", "ox", "oy", "oz", "vis", "sel", "lock", "label"};
  const auto place = [&](std::string_view name) -> std::size_t {
    const auto found = std::ranges::find(columns, name);
    if (found == columns.end()) refuse_file(file, fmt::format("it has no column named {}", name));
    return found - columns.begin();
  };

  LandmarkSet set{.space = Space::ras};
  Rows rows;
  rows.load(file, 0, file.size(), {});
  while (rows.next()) {
    if (const auto space = fcsv_setting(rows[0], "coordinatesystem")) set.space = parse_space(file, *space);
    if (const auto first_column = fcsv_setting(rows[0], "columns")) {
      columns = {*first_column};
      for (const std::string_view field : rows.fields().subspan(1)) columns.push_back(lower_case(field));
    }
    if (rows[0].starts_with('#')) continue;
    Landmark& added = set.landmarks.emplace_back(Landmark{std::string(rows[place("label")])});
    if (rows[status_place].empty() || rows[status_place] == placed) {
      added.position = position_in_row(file, rows, rows.line(), {place("x"), place("y"), place("z")}, options);
    }
  }
  if (rows.met_long_row()) refuse_long_row(file, rows.line());
  return {set};
}

}  // namespace facewright::io
