#include "host/io/shell_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "facewright/error.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/text.hpp"
#include "kernels/math/point.hpp"

namespace facewright::io {
namespace {

ShellSection level_section(const InputFile& file, std::string_view name, std::vector<Point> points) {
  constexpr double greatest_tilt = 2, same_place = 0.1;
  const Box box = bounding_box(points);
  if (box.high.z - box.low.z > greatest_tilt) {
    refuse_file(file, fmt::format("section {} is not level: its z runs from {:.6g} to {:.6g}", excerpt(name), box.low.z,
                                  box.high.z));
  }
  const auto coincide = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y) < same_place; };
  points.erase(std::unique(points.begin(), points.end(), coincide), points.end());
  if (points.size() > 1 && coincide(points.front(), points.back())) points.pop_back();
  return {kernels::centroid(kernels::Serial(), points.data(), static_cast<int>(points.size())).z, std::move(points)};
}

}  // namespace

std::vector<ShellSection> read_shell_sections(const std::filesystem::path& file, const ReadOptions& options) {
  constexpr std::array<Column, 4> wanted = {{{"x"}, {"y"}, {"z"}, {"section", Column::Kind::text}}};
  const Table table(file, wanted);
  const PointColumns columns(table, options);
  std::map<std::string, std::vector<Point>> outlines;
  table.scan_whole([&](Rows& rows) {
    TraceBlock block;
    block.stretches.resize(1);
    while (rows.next()) {
      if (table.repeats_header(rows)) continue;
      const Index line = table.lines_above_data() + rows.line();
      const std::string_view name = rows[table.place(3)];
      columns.read(rows, block);
      if (!block.stretches[0].fault.empty()) refuse_line(table.file(), line, block.stretches[0].fault);
      if (name.empty()) refuse_line(table.file(), line, "the section has no name");
      outlines[std::string(name)].push_back(block.points.back());
    }
  });
  if (outlines.empty()) refuse_file(table.file(), "it has no sections");

  PlugOptions shell;
  for (auto& [name, points] : outlines) shell.sections.push_back(level_section(table.file(), name, std::move(points)));
  std::ranges::sort(shell.sections, {}, &ShellSection::height);
  try {
    validate(shell);
  } catch (const OptionError& error) {
    refuse_file(table.file(), error.what());
  }
  return std::move(shell.sections);
}

}  // namespace facewright::io
