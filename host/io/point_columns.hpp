// Reads points from the rows of a table whose first three wanted columns are x, y and z.
#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "facewright/io.hpp"
#include "host/io/table.hpp"
#include "host/io/trace_block.hpp"

namespace facewright::io {

class PointColumns {
 public:
  PointColumns(const Table& table, const ReadOptions& options);

  /// Adds the row's point, in mm, to the block's last stretch; or else gives that stretch its fault.
  void read(const Rows& row, TraceBlock& block) const {
    const double x = row.number(places_[0]);
    const double y = row.number(places_[1]);
    const double z = row.number(places_[2]);
    const bool is_usual = std::abs(x) < least_code_ && std::abs(y) < least_code_ && std::abs(z) < least_code_ &&
                          !table_.has_extra_fields(row);
    if (!is_usual && !vet(row, {x, y, z}, block)) return;
    block.points.emplace_back() = {mm_per_unit_ * x, mm_per_unit_ * y, mm_per_unit_ * z};
    ++block.stretches.back().points;
  }

 private:
  /// Notes the row's fault, or its possible missing-value codes. True if it holds a point.
  bool vet(const Rows& row, const std::array<double, 3>& xyz, TraceBlock& block) const;

  const Table& table_;
  std::array<std::size_t, 3> places_;
  double mm_per_unit_;
  std::vector<double> named_codes_;
  double least_code_;  ///< No missing-value code, named or not, has a smaller magnitude
};

}  // namespace facewright::io
