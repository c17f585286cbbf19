#include "host/io/point_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "facewright/error.hpp"
#include "host/io/landmark_formats.hpp"
#include "host/io/missing_values.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"
#include "host/kriging/distinct_sites.hpp"

namespace facewright::io {
namespace {

struct SurfaceRow {
  Index line;
  bool is_footer;
};

/// One stretch, up to its first fault. Lines are within the block.
struct SurfaceBlock : TableBlock {
  std::vector<Point> points;
  std::vector<SurfaceRow> rows;  ///< Of each point
  std::vector<Index> missing_lines, footer_lines;
  std::string fault;
  Index fault_line = 0;
};

void read_surface_block(const Table& table, const ReadOptions& options, const PointRequest& request, Rows& rows,
                        SurfaceBlock& block) {
  const NumberFields fields(table, options);
  const std::size_t axes = request.columns.size();
  const auto is_missing = [&](std::size_t axis) {
    const std::size_t place = table.place(axis);
    return is_missing_value(rows[place], rows.number(place), options) ||
           (request.blank_is_missing && axis == 2 && rows[place].empty());
  };
  block = {};
  while (block.fault.empty() && rows.next()) {
    std::array<double, 3> xyz{};
    for (std::size_t axis = 0; axis < axes; ++axis) xyz[axis] = fields.number(rows, table.place(axis));
    const auto bad_axis = static_cast<std::size_t>(
        std::ranges::find_if(xyz, [](double value) { return std::isnan(value); }) - xyz.begin());
    const bool footer = std::ranges::any_of(rows.fields(), is_footer);
    if (bad_axis >= axes && !table.has_extra_fields(rows)) {
      block.points.push_back({xyz[0], xyz[1], xyz[2]});
      block.rows.push_back({rows.line(), footer});
    } else if (table.has_header() ? table.repeats_header(rows) : rows[0].starts_with('#')) {
      continue;
    } else if (footer) {
      block.footer_lines.push_back(rows.line());
    } else if (axes == 3 && (is_missing(0) || is_missing(1) || is_missing(2))) {
      block.missing_lines.push_back(rows.line());
    } else {
      block.fault =
          table.has_extra_fields(rows) ? table.describe_extra_fields() : fields.describe(rows, table.place(bad_axis));
      block.fault_line = rows.line();
    }
  }
}

class SurfaceBuilder {
 public:
  SurfaceBuilder(const Table& table, const PointRequest& request) : source_(table), request_(request) {}

  void add(const SurfaceBlock& block) {
    if (!block.fault.empty()) refuse_line(source_.file(), block.lines_above + block.fault_line, block.fault);
    for (const Index line : block.missing_lines) missing_.add(block.lines_above + line);
    for (const Index line : block.footer_lines) footers_.add(block.lines_above + line);
    const Array<std::int32_t> numbers = has_values() ? distinct_.add(block.points) : Array<std::int32_t>();
    for (std::size_t i = 0; i < block.points.size(); ++i) {
      const SurfaceRow row{block.lines_above + block.rows[i].line, block.rows[i].is_footer};
      if (has_values() && numbers[i] < std::ssize(rows_)) {
        repeats_.add(row.line);
      } else {
        table_.points.push_back(block.points[i]);
        rows_.push_back(row);
      }
    }
    if (std::ssize(rows_) > request_.most_points)
      refuse_file(source_.file(), fmt::format("it has more than {} points; {}", request_.most_points, request_.remedy));
  }

  PointTable finish(double scale) && {
    drop_footers();
    if (rows_.empty()) refuse_file(source_.file(), "it has no points");
    if (has_values()) refuse_stray_codes();
    if (has_values() && !request_.may_clash) refuse_clashes();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      auto& [x, y, z] = table_.points[i];
      if (request_.logarithm && z <= 0)
        refuse_line(source_.file(), rows_[i].line, fmt::format("{} is {}, which has no logarithm", column(2), z));
      table_.points[i] = {scale * x, scale * y, request_.logarithm ? std::log(z) : scale * z};
    }
    note(missing_, "a missing value, and were left out");
    note(repeats_, "the same point as an earlier row, and were merged with it");
    note(footers_, "a total or a mean, and were left out");
    return std::move(table_);
  }

 private:
  struct Tally {
    Index rows = 0, first_line = 0;
    void add(Index line) { first_line = rows++ == 0 ? line : std::min(first_line, line); }
  };

  bool has_values() const { return request_.columns.size() == 3; }
  std::string column(std::size_t axis) const { return showable(source_.column(source_.place(axis))); }

  void drop_footers() {
    const Index labelled = std::ranges::count(rows_, true, &SurfaceRow::is_footer);
    if (labelled == 0 || !are_few_enough_for_footers(labelled, std::ssize(rows_))) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].is_footer) {
        footers_.add(rows_[i].line);
      } else {
        table_.points[kept] = table_.points[i];
        rows_[kept++] = rows_[i];
      }
    }
    table_.points.resize(kept);
    rows_.resize(kept);
  }

  void refuse_stray_codes() const {
    const std::span numbers(&table_.points[0].x, 3 * rows_.size());
    for (Index axis = 0; axis < 3; ++axis) {
      if (const Index row = find_stray_code(numbers, 3, axis); row >= 0)
        refuse_line(source_.file(), rows_[row].line, describe_stray_code(column(axis), numbers[3 * row + axis]));
    }
  }

  /// Up to the first clash, each point has the number of its site.
  void refuse_clashes() const {
    const DistinctSites sites(table_.points);
    for (Index i = 0; i < std::ssize(rows_); ++i) {
      if (sites.site_of(i) == i) continue;
      refuse_line(
          source_.file(), rows_[i].line,
          fmt::format("it has the x and y of line {}, but another {}; keep only one, or give a --nugget above 0",
                      rows_[sites.site_of(i)].line, column(2)));
    }
  }

  void note(const Tally& tally, std::string_view what) {
    if (tally.rows > 0)
      table_.notes.push_back(fmt::format("{} of the {}, from line {}, hold {}", tally.rows,
                                         has_values() ? "rows" : "places", tally.first_line, what));
  }

  const Table& source_;
  const PointRequest& request_;
  PointTable table_;
  std::vector<SurfaceRow> rows_;
  Welder distinct_{0};
  Tally missing_, repeats_, footers_;
};

}  // namespace

PointTable read_point_table(const Executor& executor, const std::filesystem::path& path, const ReadOptions& options,
                            const PointRequest& request) {
  std::vector<std::string> names(request.columns.size());
  std::vector<Column> wanted(names.size());
  for (std::size_t axis = 0; axis < names.size(); ++axis) {
    wanted[axis].name = names[axis] = column_name(request.columns[axis]);
    if (names[axis].empty() || std::ranges::count(names, names[axis]) > 1)
      throw OptionError("x, y and the value must each name a different column");
  }
  const Table table(path, wanted, Table::Header::preferred);
  SurfaceBuilder surface(table, request);
  table.scan<SurfaceBlock>(
      executor.workers(),
      [&](Rows& rows, SurfaceBlock& block) { read_surface_block(table, options, request, rows, block); },
      [&](std::span<SurfaceBlock> blocks) {
        executor.report({"reading"});
        for (const SurfaceBlock& block : blocks) surface.add(block);
      });
  return std::move(surface).finish(mm_per(options.units));
}

}  // namespace facewright::io
