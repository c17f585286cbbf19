#include "host/io/point_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/io/landmark_formats.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

/// One stretch, up to its first fault. Lines are within the block.
struct SurfaceBlock : TraceBlock {
  std::vector<Index> lines;  ///< Of each point
  std::vector<Index> lines_left_out;
};

void read_surface_block(const Table& table, const ReadOptions& options, Rows& rows, SurfaceBlock& block) {
  const PointColumns columns(table, options);
  const auto is_missing = [&](std::size_t axis) {
    return is_missing_value(rows[table.place(axis)], rows.number(table.place(axis)), options);
  };
  block = {};
  block.stretches.resize(1);
  while (block.stretches[0].fault.empty() && rows.next()) {
    if (table.has_header() ? table.repeats_header(rows) : rows[0].starts_with('#')) continue;
    if (is_missing(0) || is_missing(1) || is_missing(2)) {
      block.lines_left_out.push_back(rows.line());
    } else {
      columns.read(rows, block);
      block.lines.resize(block.points.size(), rows.line());
    }
  }
}

class SurfaceBuilder {
 public:
  SurfaceBuilder(const std::filesystem::path& path, const ReadOptions& options)
      : file_(path), mm_per_unit_(mm_per(options.units)) {}

  Index size() const { return std::ssize(table_.points); }
  const InputFile& file() const { return file_; }

  void add(const SurfaceBlock& block) {
    const Stretch& stretch = block.stretches[0];
    if (!stretch.fault.empty()) refuse_line(file_, block.lines_above + stretch.line, stretch.fault);
    for (PossibleCode code : stretch.possible_codes) {
      code.line += block.lines_above;
      codes_.push_back(code);
    }
    for (const Index line : block.lines_left_out) missing_.add(block.lines_above + line);
    for (std::size_t i = 0; i < block.points.size(); ++i) add(block.points[i], block.lines_above + block.lines[i]);
  }

  PointTable finish() && {
    refuse_stray_codes();
    note(missing_, "a missing value, and were left out");
    note(repeats_, "the same point as an earlier row, and were merged with it");
    return std::move(table_);
  }

 private:
  struct Tally {
    Index rows = 0, first_line = 0;
    void add(Index line) { first_line = rows++ == 0 ? line : first_line; }
  };
  struct Site {
    double height;
    Index line;
  };

  void add(const Point& point, Index line) {
    const auto [entry, is_new] = sites_.try_emplace({point.x, point.y}, Site{point.z, line});
    if (is_new) return table_.points.push_back(point);
    if (entry->second.height == point.z) return repeats_.add(line);
    refuse_line(
        file_, line,
        fmt::format("it has the x and y of line {}, but another z; keep only the frontmost", entry->second.line));
  }

  /// A number such as -9999 is data only if it lies nearer to the rest of its column than that is wide.
  void refuse_stray_codes() const {
    constexpr std::array axes = {&Point::x, &Point::y, &Point::z};
    std::map<std::pair<int, double>, Index> first_lines;
    for (const PossibleCode& code : codes_) first_lines.try_emplace({code.axis, code.value * mm_per_unit_}, code.line);
    for (const auto& [code, line] : first_lines) {
      const auto [axis, value] = code;
      double low = HUGE_VAL, high = -HUGE_VAL;
      for (const Point& point : table_.points) {
        if (first_lines.contains({axis, point.*axes[axis]})) continue;
        low = std::min(low, point.*axes[axis]);
        high = std::max(high, point.*axes[axis]);
      }
      if (low > high || std::max(low - value, value - high) <= high - low) continue;
      refuse_line(
          file_, line,
          fmt::format("{0} is {1:g}, far outside the rest; if it stands for a missing value, give --missing={1:g}",
                      "xyz"[axis], value / mm_per_unit_));
    }
  }

  void note(const Tally& tally, std::string_view what) {
    if (tally.rows > 0)
      table_.notes.push_back(fmt::format("{} of the rows, from line {}, hold {}", tally.rows, tally.first_line, what));
  }

  InputFile file_;
  double mm_per_unit_;
  PointTable table_;
  std::map<std::pair<double, double>, Site> sites_;
  std::vector<PossibleCode> codes_;
  Tally missing_, repeats_;
};

}  // namespace

PointTable read_point_table(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options,
                            Index most_points, std::string_view remedy) {
  const Table table(path, xyz_columns, Table::Header::preferred);
  SurfaceBuilder surface(path, options);
  table.scan<SurfaceBlock>(
      executor.workers(), [&](Rows& rows, SurfaceBlock& block) { read_surface_block(table, options, rows, block); },
      [&](std::span<SurfaceBlock> blocks) {
        for (const SurfaceBlock& block : blocks) {
          surface.add(block);
          if (surface.size() > most_points)
            refuse_file(surface.file(), fmt::format("it has more than {} points; {}", most_points, remedy));
        }
      });
  return std::move(surface).finish();
}

}  // namespace facewright::io
