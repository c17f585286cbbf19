#include "host/io/point_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/io/missing_values.hpp"
#include "host/io/units.hpp"

namespace facewright::io {

PointColumns::PointColumns(const Table& table, const ReadOptions& options)
    : table_(table),
      places_{table.place(0), table.place(1), table.place(2)},
      mm_per_unit_(mm_per(options.units)),
      least_code_(least_run_of_nines) {
  for (const std::string& text : options.missing) {
    const std::optional<double> code = parse_number(text, table.dialect().decimal_mark);
    if (!code) continue;  // A word such as NA is never taken for a coordinate anyway
    named_codes_.push_back(*code);
    least_code_ = std::min(least_code_, std::abs(*code));
  }
}

bool PointColumns::vet(const Rows& row, const std::array<double, 3>& xyz, TraceBlock& block) const {
  Stretch& stretch = block.stretches.back();
  const auto refuse = [&](std::string reason) {
    stretch.fault = std::move(reason);
    stretch.line = row.line();
    return false;
  };
  if (table_.has_extra_fields(row)) return refuse(table_.describe_extra_fields());
  for (int axis = 0; axis < std::ssize(places_); ++axis) {
    const std::size_t place = places_[axis];
    const double value = xyz[axis];
    if (std::isnan(value)) return refuse(table_.describe_bad_number(row, place));
    if (std::ranges::contains(named_codes_, value)) {
      return refuse(fmt::format("{} is missing: it holds the code {}", table_.column(place), row[place]));
    }
    if (is_run_of_nines(value)) stretch.possible_codes.push_back({axis, value, row.line()});
  }
  return true;
}

}  // namespace facewright::io
