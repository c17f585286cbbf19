#include "host/report/raster.hpp"

#include <algorithm>
#include <array>

namespace facewright::report {
namespace {

/// Odd, so that zero lies within the middle one.
constexpr int colour_bands = 21;

int band_of(double value, Interval range) {
  if (!std::isfinite(value)) return Raster::blank;
  const double share = range.length() > 0 ? (value - range.low) / range.length() : 0.5;
  return static_cast<int>(std::clamp(share * colour_bands, 0.0, colour_bands - 1.0));
}

/// Where a closed line crosses a level, from left to right.
std::vector<double> crossings(std::span<const Xy> outline, double y) {
  std::vector<double> places;
  for (Xy from = outline.back(); const Xy to : outline) {
    if ((from.y < y) != (to.y < y)) places.push_back(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    from = to;
  }
  std::ranges::sort(places);
  return places;
}

}  // namespace

Grid Grid::over(std::span<const Xy> points, double margin, int cells) {
  Interval x, y;
  for (const Xy point : points) {
    x.include(point.x);
    y.include(point.y);
  }
  const double side = (std::max(x.length(), y.length()) + 2 * margin) / cells;
  const auto count = [&](Interval along) {
    return std::clamp(static_cast<int>(std::ceil((along.length() + 2 * margin) / side)), 1, cells);
  };
  const auto filled = [&](Interval along) {
    return Interval{along.low - margin, along.low - margin + side * count(along)};
  };
  return {filled(x), filled(y), count(x), count(y)};
}

Xy Grid::centre(int cell) const {
  const int row = cell / columns, column = cell % columns;
  return {x.low + x.length() * (column + 0.5) / columns, y.low + y.length() * (row + 0.5) / rows};
}

Raster raster_within(std::span<const Xy> outline, int cells) {
  const Grid grid = Grid::over(outline, 0, cells);
  Raster raster{grid, std::vector(grid.size(), Raster::blank)};
  int count = 0;
  for (int first = 0; first < grid.size(); first += grid.columns) {
    const std::vector<double> edges = crossings(outline, grid.centre(first).y);
    for (int cell = first; cell < first + grid.columns; ++cell) {
      if ((std::ranges::lower_bound(edges, grid.centre(cell).x) - edges.begin()) % 2 == 1)
        raster.sources[cell] = count++;
    }
  }
  return raster;
}

Raster raster_of_nearest(std::span<const Xy> points, int cells) {
  const Grid bounds = Grid::over(points, 0, cells);
  const double spacing = std::sqrt(bounds.x.length() * bounds.y.length() / static_cast<double>(points.size()));
  const double reach = std::max(0.8 * spacing, bounds.x.length() / bounds.columns);
  const Grid grid = Grid::over(points, reach, cells);
  const double side = grid.x.length() / grid.columns;
  const auto place = [&](double offset, int count) {
    return std::clamp(static_cast<int>(offset / side), 0, count - 1);
  };

  Raster raster{grid, std::vector(grid.size(), Raster::blank)};
  std::vector<double> nearest(grid.size(), reach * reach);
  for (int point = 0; point < std::ssize(points); ++point) {
    const double x = points[point].x - grid.x.low, y = points[point].y - grid.y.low;
    for (int row = place(y - reach, grid.rows); row <= place(y + reach, grid.rows); ++row) {
      for (int column = place(x - reach, grid.columns); column <= place(x + reach, grid.columns); ++column) {
        const double dx = side * (column + 0.5) - x, dy = side * (row + 0.5) - y;
        const int cell = row * grid.columns + column;
        if (dx * dx + dy * dy >= nearest[cell]) continue;
        nearest[cell] = dx * dx + dy * dy;
        raster.sources[cell] = point;
      }
    }
  }
  return raster;
}

ColourScale ColourScale::spanning(std::span<const double> values) {
  ColourScale scale{Ramp::rising};
  for (const double value : values) scale.range.include(value);
  return scale;
}

ColourScale ColourScale::about_zero(std::span<const double> values) {
  const Interval range = spanning(values).range;
  const double reach = std::max({-range.low, range.high, 0.0});
  return {Ramp::diverging, {-reach, reach}};
}

Html cell_paths(const Raster& raster, std::span<const double> values, const ColourScale& scale) {
  const Grid& grid = raster.grid;
  std::array<std::string, colour_bands> runs;
  std::vector<int> bands(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const int source = raster.sources[row * grid.columns + column];
      bands[column] = source == Raster::blank ? source : band_of(values[source], scale.range);
    }
    for (auto run = bands.begin(); run != bands.end();) {
      const auto end = std::find_if(run, bands.end(), [&](int band) { return band != *run; });
      if (*run != Raster::blank) runs[*run] += fmt::format("M{} {}.5h{}", run - bands.begin(), row, end - run);
      run = end;
    }
  }
  Html paths;
  for (int band = 0; band < colour_bands; ++band) {
    if (runs[band].empty()) continue;
    paths +=
        html(R"(<path stroke="{}" d="{}"/>)", css(ramp_colour(scale.ramp, band / (colour_bands - 1.0))), runs[band]);
  }
  return paths;
}

}  // namespace facewright::report
