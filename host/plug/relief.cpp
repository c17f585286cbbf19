#include "host/plug/relief.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "host/geometry/thin_plate_spline.hpp"

namespace facewright::plug {
namespace {

using Node = std::pair<int, int>;

int nodes_below(double site, double step) { return static_cast<int>(std::floor(site / step)); }

std::array<double, 4> catmull_rom_weights(double t) {
  const double s = 1 - t;
  return {-0.5 * t * s * s, s + t * s * (1 - 1.5 * t), t + t * s * (1 - 1.5 * s), -0.5 * t * t * s};
}

/// Of those beside a node that are known. NaN if none is.
double mean_of_neighbours(const Relief& values, Node node) {
  double total = 0, known = 0;
  for (int row = greater(node.first - 1, 0); row <= lesser(node.first + 1, values.rows() - 1); ++row) {
    for (int column = greater(node.second - 1, 0); column <= lesser(node.second + 1, values.columns() - 1); ++column) {
      if (is_finite(values(row, column))) total += values(row, column), ++known;
    }
  }
  return total / known;
}

/// Spreads the known values into the gaps a node at a time, and then evens out the streaks that leaves.
void fill_gaps(Relief& values, const std::vector<Node>& gaps) {
  constexpr int spreading_passes = 24, evening_passes = 6;
  std::vector<double> means;
  const auto relax = [&](const std::vector<Node>& nodes) {
    means.clear();
    for (const Node& node : nodes) means.push_back(mean_of_neighbours(values, node));
    for (std::size_t i = 0; i < nodes.size(); ++i) values(nodes[i].first, nodes[i].second) = means[i];
  };
  std::vector<Node> unknown = gaps;
  for (int pass = 0; pass < spreading_passes; ++pass) {
    relax(unknown);
    std::erase_if(unknown, [&](Node node) { return is_finite(values(node.first, node.second)); });
  }
  for (const auto& [row, column] : unknown) values(row, column) = 0;
  for (int pass = 0; pass < evening_passes; ++pass) relax(gaps);
}

}  // namespace

Relief::Relief(const Box& sites, double step)
    : step_(step),
      first_row_(nodes_below(sites.low.x, step)),
      first_column_(nodes_below(sites.low.y, step)),
      rows_(nodes_below(sites.high.x, step) + 2 - first_row_),
      columns_(nodes_below(sites.high.y, step) + 2 - first_column_),
      radii_(static_cast<std::size_t>(rows_) * columns_) {}

double Relief::radius(Point site) const {
  const Point exact = place(site);
  const double x = std::clamp(exact.x, 0.0, rows_ - 1.0), y = std::clamp(exact.y, 0.0, columns_ - 1.0);
  const int row = static_cast<int>(x), column = static_cast<int>(y);
  const std::array<double, 4> down = catmull_rom_weights(x - row), across = catmull_rom_weights(y - column);
  double total = 0;
  for (int i = 0; i < 4; ++i) {
    for (int k = 0; k < 4; ++k) {
      total += down[i] * across[k] *
               (*this)(std::clamp(row + i - 1, 0, rows_ - 1), std::clamp(column + k - 1, 0, columns_ - 1));
    }
  }
  return total;
}

Box sites_around(std::span<const Point> points, double margin) {
  Box box;
  for (const Point point : points) box.add(Skin::site_of(point));
  return {box.low - Point{margin, margin, 0}, box.high + Point{margin, margin, 0}};
}

Relief relief_through(std::span<const Point> points, const Box& sites) {
  constexpr double step = 2.5;
  std::vector<Point> directions;
  for (const Point point : points) directions.push_back(unit(point));
  const ThinPlateSpline surface(directions, points, ThinPlateSpline::Kernel::cubic);
  Relief relief(sites, step);
  relief.for_each([&](int row, int column) {
    const Point direction = Skin::direction_of(relief.site(row, column));
    relief(row, column) = dot(surface(direction), direction);
  });
  return relief;
}

Relief relief_of_scan(const Skin& scan, const Relief& smooth, const Box& sites) {
  Relief relief(sites, 1), detail = relief;
  std::vector<Node> gaps;
  relief.for_each([&](int row, int column) {
    const Point site = relief.site(row, column);
    relief(row, column) = smooth.radius(site);
    detail(row, column) = scan.radius(site) - relief(row, column);
    if (!is_finite(detail(row, column))) gaps.emplace_back(row, column);
  });
  fill_gaps(detail, gaps);
  relief.for_each([&](int row, int column) { relief(row, column) += detail(row, column); });
  return relief;
}

}  // namespace facewright::plug
