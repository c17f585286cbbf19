#include "host/kriging/site_tree.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "kernels/math/site_search.hpp"

namespace facewright {
namespace {

struct NumberedSite {
  Point point;
  int place;
};

/// The node has room for `capacity` sites, and its left child fills first.
void split_sites(const kernels::Workers& workers, std::span<NumberedSite> sites, Index node, Index capacity,
                 std::span<kernels::SiteBox> boxes) {
  constexpr Index least_shared_sites = 2048;
  kernels::SiteBox box = boxes[node];
  for (const auto& [point, place] : sites) {
    box = {std::min(box.low_x, point.x), std::min(box.low_y, point.y), std::max(box.high_x, point.x),
           std::max(box.high_y, point.y)};
  }
  boxes[node] = box;
  const auto by_x = [](const NumberedSite& site) { return std::tie(site.point.x, site.point.y, site.point.z); };
  const auto by_y = [](const NumberedSite& site) { return std::tie(site.point.y, site.point.x, site.point.z); };
  if (capacity == kernels::leaf_sites) {
    std::ranges::sort(sites, {}, by_x);
    return;
  }
  const Index half = std::min(capacity / 2, std::ssize(sites));
  if (box.high_x - box.low_x >= box.high_y - box.low_y) {
    std::ranges::nth_element(sites, sites.begin() + half, {}, by_x);
  } else {
    std::ranges::nth_element(sites, sites.begin() + half, {}, by_y);
  }
  const auto child = [&](Index side) {
    split_sites(workers, side == 0 ? sites.first(half) : sites.subspan(half), 2 * node + side, capacity / 2, boxes);
  };
  if (std::ssize(sites) >= least_shared_sites) return workers.for_each(2, child);
  child(0);
  child(1);
}

}  // namespace

PlacedSiteTree::PlacedSiteTree(const Executor& executor, std::span<const Point> points) : order_(points.size()) {
  constexpr double out_of_reach = 1e100;
  const int count = static_cast<int>(points.size());
  const Index padded = kernels::divide_up<Index>(count, kernels::tile_sites) * kernels::tile_sites;
  const auto capacity = static_cast<int>(std::bit_ceil(static_cast<unsigned>(padded)));
  const int first_leaf = capacity / kernels::leaf_sites;
  Array<NumberedSite> sites(count);
  for (int i = 0; i < count; ++i) sites[i] = {points[i], i};
  boxes_.assign(2 * Index{first_leaf}, {HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL});
  split_sites(executor.workers(), sites, 1, capacity, boxes_);

  Array<double> columns(3 * padded, out_of_reach);
  for (int i = 0; i < count; ++i) {
    columns[i] = sites[i].point.x;
    columns[padded + i] = sites[i].point.y;
    columns[2 * padded + i] = sites[i].point.z;
    order_[i] = sites[i].place;
  }
  columns_ = upload(executor, columns);
  placed_boxes_ = upload(executor, boxes_);
  view_ = {columns_.data(), columns_.data() + padded, columns_.data() + 2 * padded, placed_boxes_.data(), count,
           first_leaf};
}

double PlacedSiteTree::pairs_within(double reach) const {
  constexpr int samples = 256;
  kernels::SiteTree on_host = view_;
  on_host.boxes = boxes_.data();
  const int step = kernels::divide_up(tiles(), samples);
  double near = 0;
  for (int tile = step / 2; tile < tiles(); tile += step)
    for_tiles_in_reach(on_host, tile, reach, [&](int) { ++near; });
  return near * step * kernels::tile_sites * kernels::tile_sites;
}

}  // namespace facewright
