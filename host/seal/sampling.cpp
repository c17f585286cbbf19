// A scan's seal area on a grid. Nostrils and the chin overlap in x and y, so each node takes the frontmost surface.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "facewright/density.hpp"
#include "facewright/error.hpp"
#include "host/seal/prepared_face.hpp"

namespace facewright {
namespace {

/// Twice the signed area of a triangle, in x and y.
double doubled_area(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

void require_few_enough(double nodes, const DensityOptions& density) {
  const auto most = static_cast<double>(most_points(density.count));
  if (nodes <= most) return;
  throw OptionError(fmt::format(
      "at {} mm a seal area holds about {:.0f} points, and the limit is {}{}; try --density {:.2f}", density.step,
      nodes, most, density.count.all ? " for the whole spectrum" : "", 1.1 * density.step * std::sqrt(nodes / most)));
}

/// The greatest height at each node of the grid, over a box.
class HeightMap {
 public:
  HeightMap(const Box& box, double step)
      : step_(step),
        x_(nodes_between(box.low.x, box.high.x)),
        y_(nodes_between(box.low.y, box.high.y)),
        heights_((x_.end - x_.first) * (y_.end - y_.first), -HUGE_VAL) {}

  void raise_to(Point a, Point b, Point c) {
    // A node on an edge must not slip between the triangles on either side.
    constexpr double leeway = -1e-9;
    const Nodes xs = nodes_between(std::min({a.x, b.x, c.x}), std::max({a.x, b.x, c.x})).within(x_);
    const Nodes ys = nodes_between(std::min({a.y, b.y, c.y}), std::max({a.y, b.y, c.y})).within(y_);
    const double area = doubled_area(a, b, c);
    for (Index j = ys.first; j < ys.end; ++j) {
      for (Index i = xs.first; i < xs.end; ++i) {
        const Point node = at(i, j);
        const double u = doubled_area(node, b, c) / area, v = doubled_area(a, node, c) / area, w = 1 - u - v;
        if (u >= leeway && v >= leeway && w >= leeway)
          heights_[place(i, j)] = std::max(node.z, u * a.z + v * b.z + w * c.z);
      }
    }
  }

  /// Row by row.
  std::vector<Point> within(std::span<const Point> outline) const {
    std::vector<Point> nodes;
    for (Index j = y_.first; j < y_.end; ++j) {
      const std::vector<double> ends = crossings(outline, step_ * static_cast<double>(j));
      for (std::size_t k = 0; k + 1 < ends.size(); k += 2) {
        const Nodes xs = nodes_between(ends[k], ends[k + 1]).within(x_);
        for (Index i = xs.first; i < xs.end; ++i) nodes.push_back(at(i, j));
      }
    }
    return nodes;
  }

 private:
  struct Nodes {
    Index first, end;
    Nodes within(Nodes bounds) const { return {std::max(first, bounds.first), std::min(end, bounds.end)}; }
  };

  Nodes nodes_between(double low, double high) const {
    constexpr double furthest = 1e9;
    const auto steps = [&](double mm) { return std::clamp(mm / step_, -furthest, furthest); };
    return {static_cast<Index>(std::ceil(steps(low))), static_cast<Index>(std::floor(steps(high))) + 1};
  }
  Index place(Index i, Index j) const { return (j - y_.first) * (x_.end - x_.first) + i - x_.first; }
  Point at(Index i, Index j) const {
    return {step_ * static_cast<double>(i), step_ * static_cast<double>(j), heights_[place(i, j)]};
  }

  static std::vector<double> crossings(std::span<const Point> outline, double y) {
    std::vector<double> found;
    for (Point from = outline.back(); const Point& to : outline) {
      if ((from.y > y) != (to.y > y)) found.push_back(from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
      from = to;
    }
    std::ranges::sort(found);
    return found;
  }

  double step_;
  Nodes x_, y_;
  std::vector<double> heights_;
};

}  // namespace

std::vector<Point> sample_seal_area(const Executor& executor, const Mesh& surface, const SealArea& area,
                                    const PreparationOptions& preparation, const DensityOptions& density) {
  // What lies this many mm behind the whole seal line is seen through a hole.
  constexpr double deepest = 20;
  validate(preparation);
  validate(density);
  validate(surface);
  const PreparedFace face = prepare_face(executor, area, preparation);
  const std::vector<Point>& seal = face.oriented.seal;
  double doubled = 0;
  for (Point from = seal.back(); const Point& to : seal) doubled += doubled_area({}, std::exchange(from, to), to);
  require_few_enough(std::abs(doubled) / 2 / density.step / density.step, density);

  std::vector<Point> vertices(surface.vertices.size());
  std::ranges::transform(surface.vertices, vertices.begin(), [&](Point p) { return face.to_face(p); });
  const Box box = bounding_box(seal);
  HeightMap heights(box, density.step);
  for (const Triangle& triangle : surface.triangles)
    heights.raise_to(vertices[triangle.a], vertices[triangle.b], vertices[triangle.c]);

  std::vector<Point> nodes = heights.within(seal);
  const std::size_t missing = std::erase_if(nodes, [&](const Point& node) { return node.z < box.low.z - deepest; });
  if (missing > nodes.size()) throw InputError("the scan has no surface over most of its seal area");
  require_few_enough(static_cast<double>(nodes.size()), density);
  return nodes;
}

SurfaceGrid::SurfaceGrid(std::span<const Point> samples, double step) : step_(step) {
  const Residuals residuals = remove_quadratic_trend(samples);
  if (residuals.status != Status::ok) throw InputError(fmt::format("at {} mm, {}", step, describe(residuals.status)));
  sill_ = residuals.sill;
  for (const Point& sample : samples) {
    const auto x = static_cast<std::int32_t>(std::lround(sample.x / step)),
               y = static_cast<std::int32_t>(std::lround(sample.y / step));
    if (runs_.empty() || runs_.back().y != y || runs_.back().x + runs_.back().length != x) runs_.push_back({x, y, 0});
    ++runs_.back().length;
  }
}

std::vector<Point> SurfaceGrid::nodes() const {
  std::vector<Point> points;
  for (const Run& run : runs_) {
    for (int i = 0; i < run.length; ++i) points.push_back({step_ * (run.x + i), step_ * run.y, 0});
  }
  return points;
}

}  // namespace facewright
