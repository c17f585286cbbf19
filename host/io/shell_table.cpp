#include "host/io/shell_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "facewright/error.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/text.hpp"
#include "kernels/math/point.hpp"

namespace facewright::io {
namespace {

/// Either way round, and allowing for a shaky hand and for a trace that runs past its start.
bool goes_once_round(std::span<const Point> points, Point middle) {
  constexpr double full_turn = 2 * std::numbers::pi, greatest_step_back = full_turn / 24;
  double least = 0, most = 0, travelled = 0;
  for (Point from = points.back(); const Point to : points) {
    const double turn = std::remainder(
        std::atan2(to.y - middle.y, to.x - middle.x) - std::atan2(from.y - middle.y, from.x - middle.x), full_turn);
    least = std::min(least, turn), most = std::max(most, turn), travelled += std::abs(turn);
    from = to;
  }
  return std::min(-least, most) <= greatest_step_back && travelled < 1.4 * full_turn;
}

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
  if (points.size() < 4) {
    refuse_file(file, fmt::format("the number of points in section {} must be at least 4, not {}", excerpt(name),
                                  points.size()));
  }
  const Point middle = kernels::centroid(kernels::Serial(), points.data(), static_cast<int>(points.size()));
  if (!goes_once_round(points, middle)) {
    refuse_file(file, fmt::format("the points of section {} are not in order, once round it", excerpt(name)));
  }
  return {middle.z, std::move(points)};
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
