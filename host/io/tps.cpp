// Rohlf's TPS: specimens one after another, each a count, rows of coordinates, and lines of KEY=value.
#include <fmt/core.h>

#include "host/io/landmark_formats.hpp"
#include "host/io/rows.hpp"
#include "host/io/table_layout.hpp"
#include "host/io/text.hpp"
#include "host/io/units.hpp"

namespace facewright::io {
namespace {

class TpsReader {
 public:
  TpsReader(const InputFile& file, const ReadOptions& options) : file_(file), options_(options) {
    rows_.load(file, 0, file.size(), {' '});
  }

  std::vector<LandmarkSet> read() && {
    while (rows_.next()) read_setting();
    if (rows_.met_long_row()) refuse_long_row(file_, rows_.line());
    apply_scale();
    return std::move(sets_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { refuse_line(file_, rows_.line(), cause); }

  double positive(std::string_view key, std::string_view value, bool may_be_zero) const {
    const std::optional<double> number = parse_number(value, '.');
    if (number && (*number > 0 || (may_be_zero && *number == 0))) return *number;
    fail(fmt::format("{} is {}, and must be a positive number", key, excerpt(value)));
  }

  /// Calls add(point) for each of the rows that a count promises.
  template <class Add>
  void read_points(double count, const Add& add) {
    for (Index done = 0; static_cast<double>(done) < count; ++done) {
      if (!rows_.next()) refuse_file(file_, fmt::format("it is cut short: {} of {} points are there", done, count));
      const int dimensions = sets_.back().dimensions;
      std::array<double, 3> xyz{};
      bool is_missing = false;
      for (int axis = 0; axis < dimensions; ++axis) {
        xyz[axis] = rows_.number(axis);
        const bool is_code = is_missing_value(rows_[axis], xyz[axis], options_);
        if (std::isnan(xyz[axis]) && !is_code) fail(fmt::format("a row of {} numbers is due", dimensions));
        is_missing = is_missing || is_code;
      }
      if (!rows_[dimensions].empty()) fail(fmt::format("a row of just {} numbers is due; 3D needs LM3=", dimensions));
      add(is_missing ? std::nullopt : std::optional(Point{xyz[0], xyz[1], xyz[2]}));
    }
  }

  void read_setting() {
    std::string line;
    for (const std::string_view field : rows_.fields()) line.append(line.empty() ? "" : " ").append(field);
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) fail("a line such as LM3=9 is due; is the count above too small?");
    const std::string key = lower_case(trimmed(std::string_view(line).substr(0, equals)));
    const std::string_view value = trimmed(std::string_view(line).substr(equals + 1));

    if (key == "lm" || key == "lm3") {
      apply_scale();
      LandmarkSet& set = sets_.emplace_back(LandmarkSet{.dimensions = key == "lm" ? 2 : 3});
      return read_points(positive("LM", value, true), [&](auto point) { set.landmarks.push_back({"", point}); });
    }
    if (sets_.empty()) fail("LM= or LM3= must come first");
    if (key == "id") sets_.back().id = value;
    if (key == "scale") scale_ = positive("SCALE", value, false);
    if (key == "points") {
      std::vector<Point>& curve = sets_.back().curves.emplace_back();
      read_points(positive("POINTS", value, true), [&](auto point) {
        if (point) curve.push_back(*point);
      });
    }
  }

  void apply_scale() {
    const double mm = std::exchange(scale_, 1) * mm_per(options_.units);
    if (!sets_.empty()) for_each_point(sets_.back(), [mm](Point& p) { p = {mm * p.x, mm * p.y, mm * p.z}; });
  }

  const InputFile& file_;
  const ReadOptions& options_;
  Rows rows_;
  std::vector<LandmarkSet> sets_;
  double scale_ = 1;  ///< Of the last set
};

}  // namespace

std::vector<LandmarkSet> read_tps(const InputFile& file, const ReadOptions& options) {
  return TpsReader(file, options).read();
}

}  // namespace facewright::io
