// Rohlf's TPS: specimens one after another, each a count, rows of coordinates, and lines of KEY=value.
#include <fmt/core.h>

#include <stdexcept>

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

  /// Unless `goes_on`, the first bad specimen refuses the file.
  std::vector<Specimen> read(bool goes_on) && {
    for (bool has_row = rows_.next(); has_row;) {
      const Index line = rows_.line();
      try {
        read_setting();
        has_row = rows_.next();
      } catch (const Fault& fault) {
        if (!goes_on || specimens_.empty()) refuse(fault);
        Specimen& specimen = specimens_.back();
        if (specimen.fault.empty()) specimen.fault = fault.what(), specimen.line = rows_.line();
        // A specimen that is cut short ends on a setting, which is still to be read.
        has_row = !is_at_end_ && (rows_.line() > line || rows_.next());
      }
    }
    if (rows_.met_long_row()) refuse_long_row(file_, rows_.line());
    apply_scale();
    return std::move(specimens_);
  }

 private:
  struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  [[noreturn]] static void fail(const std::string& cause) { throw Fault(cause); }
  [[noreturn]] void refuse(const Fault& fault) const {
    if (is_at_end_) refuse_file(file_, fault.what());
    refuse_line(file_, rows_.line(), fault.what());
  }

  static double positive(std::string_view key, std::string_view value, bool may_be_zero) {
    const std::optional<double> number = parse_number(value, '.');
    if (number && (*number > 0 || (may_be_zero && *number == 0))) return *number;
    fail(fmt::format("{} is {}, and must be a positive number", key, excerpt(value)));
  }

  /// Calls add(point) for each of the rows that a count promises.
  template <class Add>
  void read_points(double count, const Add& add) {
    for (Index done = 0; static_cast<double>(done) < count; ++done) {
      is_at_end_ = !rows_.next();
      if (is_at_end_) fail(fmt::format("it is cut short: {} of {} points are there", done, count));
      const int dimensions = specimens_.back().set.dimensions;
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
      LandmarkSet& set = specimens_.emplace_back(LandmarkSet{.dimensions = key == "lm" ? 2 : 3}, rows_.line()).set;
      return read_points(positive("LM", value, true), [&](auto point) { set.landmarks.push_back({"", point}); });
    }
    if (specimens_.empty()) fail("LM= or LM3= must come first");
    if (key == "id") specimens_.back().set.id = value;
    if (key == "scale") specimens_.back().scale = positive("SCALE", value, false);
    if (key == "points") {
      std::vector<Point>& curve = specimens_.back().set.curves.emplace_back();
      read_points(positive("POINTS", value, true), [&](auto point) {
        if (point) curve.push_back(*point);
      });
    }
  }

  void apply_scale() {
    if (specimens_.empty()) return;
    const double mm = specimens_.back().scale.value_or(1) * mm_per(options_.units);
    for_each_point(specimens_.back().set, [mm](Point& p) { p = {mm * p.x, mm * p.y, mm * p.z}; });
  }

  const InputFile& file_;
  const ReadOptions& options_;
  Rows rows_;
  std::vector<Specimen> specimens_;
  bool is_at_end_ = false;
};

}  // namespace

std::vector<LandmarkSet> read_tps(const InputFile& file, const ReadOptions& options) {
  std::vector<LandmarkSet> sets;
  for (Specimen& specimen : TpsReader(file, options).read(false)) sets.push_back(std::move(specimen.set));
  return sets;
}

std::vector<Specimen> read_tps_specimens(const InputFile& file, const ReadOptions& options) {
  return TpsReader(file, options).read(true);
}

}  // namespace facewright::io
