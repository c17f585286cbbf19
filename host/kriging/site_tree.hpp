// Scattered points in a k-d tree, in an executor's memory. No order of the input changes it.
#pragma once

#include <span>
#include <vector>

#include "facewright/population.hpp"
#include "kernels/core/backend.hpp"

namespace facewright {

class PlacedSiteTree {
 public:
  PlacedSiteTree(const Executor& executor, std::span<const Point> points);

  const kernels::SiteTree& view() const { return view_; }
  int tiles() const { return (view_.sites + kernels::tile_sites - 1) / kernels::tile_sites; }
  /// The place among the points of each site.
  const std::vector<int>& order() const { return order_; }
  /// About how many pairs lie in tiles that are this near each other.
  double pairs_within(double reach) const;

 private:
  std::vector<int> order_;
  std::vector<kernels::SiteBox> boxes_;
  Buffer<double> columns_;
  Buffer<kernels::SiteBox> placed_boxes_;
  kernels::SiteTree view_{};
};

}  // namespace facewright
