#include "host/jobs/point_jobs.hpp"

#include "host/io/point_table.hpp"
#include "host/jobs/reports.hpp"
#include "host/kriging/trend_surface.hpp"
#include "kernels/core/require.hpp"

namespace facewright::jobs {

std::vector<Point> grid_over(std::span<const Point> points, int columns, int rows) {
  require_between("the grid's number of columns", columns, 1, max_kriging_points);
  require_between("the grid's number of rows", rows, 0, max_kriging_points);
  const kernels::SiteBox box = box_around(points);
  if (rows == 0) {
    const double width = box.high_x - box.low_x, height = box.high_y - box.low_y, steps = columns - 1;
    const auto nodes = [&](double side) {
      return side > 0 ? 1 + static_cast<int>(std::ceil(steps * (side / std::max(width, height)))) : 1;
    };
    rows = nodes(height);
    columns = nodes(width);
  }
  require_between("the grid's number of nodes", Index{columns} * rows, 1, max_kriging_points);
  const auto along = [](double low, double high, Index node, int nodes) {
    return nodes > 1 ? low + (high - low) * static_cast<double>(node) / (nodes - 1) : (low + high) / 2;
  };
  std::vector<Point> nodes(Index{columns} * rows);
  for (Index i = 0; i < std::ssize(nodes); ++i)
    nodes[i] = {along(box.low_x, box.high_x, i % columns, columns), along(box.low_y, box.high_y, i / columns, rows), 0};
  return nodes;
}

std::vector<Point> chosen_places(const Executor& executor, const PlaceChoice& choice, const PointColumnNames& columns,
                                 const ReadOptions& reading, std::span<const Point> points,
                                 std::vector<std::string>& notes) {
  if (choice.table.empty())
    return choice.columns == 0 ? std::vector<Point>() : grid_over(points, choice.columns, choice.rows);
  io::PointTable table =
      io::read_point_table(executor, choice.table, reading, {{columns.x, columns.y}, max_kriging_points, "split it"});
  notes.append_range(table.notes);
  return std::move(table.points);
}

std::vector<std::string> point_job_files(std::vector<std::string> files) {
  files.emplace_back("rejected.csv");
  return with_report(std::move(files));
}

Json variogram_json(const VariogramModel& model) {
  return {{"name", name(model.shape)}, {"nugget", model.nugget},         {"sill", model.sill},
          {"range", model.ranges.x},   {"range_across", model.ranges.y}, {"angle", model.angle}};
}

Json point_options_json(const PointColumnNames& columns, const ModelChoice& model, TrendOrder trend,
                        const PlaceChoice& places) {
  return {{"options",
           {{"x", columns.x},
            {"y", columns.y},
            {"value", columns.value},
            {"model", name(model.shape)},
            {"nugget", value_or_null(model.nugget)},
            {"sill", value_or_null(model.sill)},
            {"range", model.ranges ? Json{{"x", model.ranges->x}, {"y", model.ranges->y}} : Json()},
            {"angle", value_or_null(model.angle)},
            {"anisotropic", model.anisotropic},
            {"trend", name(trend)},
            {"at", places.table.string()},
            {"grid", places.columns > 0 ? Json::array({places.columns, places.rows}) : Json()}}}};
}

}  // namespace facewright::jobs
