// What the jobs on a table of points share.
#pragma once

#include <fmt/core.h>

#include "facewright/error.hpp"
#include "facewright/kriging_jobs.hpp"
#include "host/jobs/json.hpp"

namespace facewright::jobs {

/// Rows of x run from the low corner of the points' box to the high one.
std::vector<Point> grid_over(std::span<const Point> points, int columns, int rows = 0);

/// None if the choice names neither a table nor a grid.
std::vector<Point> chosen_places(const Executor& executor, const PlaceChoice& choice, const PointColumnNames& columns,
                                 const ReadOptions& reading, std::span<const Point> points,
                                 std::vector<std::string>& notes);

/// A job's own files, and those that every job on points writes.
std::vector<std::string> point_job_files(std::vector<std::string> files);

Json variogram_json(const VariogramModel& model);
Json point_options_json(const PointColumnNames& columns, const ModelChoice& model, TrendOrder trend,
                        const PlaceChoice& places);

/// Computing knows no files, so this puts the table's name to what it finds wrong with the points.
template <class Work>
void naming_file(const std::filesystem::path& file, const Work& work) try {
  work();
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", file.string(), error.what()));
}

}  // namespace facewright::jobs
