// The modes of a table of points.
#include "host/io/npy_writer.hpp"
#include "host/io/point_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/mode_tables.hpp"
#include "host/jobs/point_jobs.hpp"
#include "host/jobs/reports.hpp"
#include "host/kriging/trend_surface.hpp"
#include "host/report/modes_page.hpp"

namespace facewright {
namespace {

VariogramModel model_for_modes(const Executor& executor, std::span<const Point> points, const ModesSettings& settings) {
  require_usable(points);
  ModelChoice choice = settings.model;
  choice.nugget = choice.nugget.value_or(0);
  if (!levels_off(choice.shape)) choice.sill = choice.sill.value_or(1);
  if (settings.trend == TrendOrder::quadratic && points.size() < 7)
    throw InputError("there are too few points for a quadratic trend; give --trend none");
  if (!choice.sill) {
    const double variance = remove_polynomial(points, settings.trend).sill;
    if (variance == 0) throw InputError(std::string(describe(Status::flat)));
    if (variance <= *choice.nugget)
      throw InputError(
          fmt::format("the nugget takes all of the residuals' variance, {:.4g}; give --sill too", variance));
    choice.sill = variance - *choice.nugget;
  }
  return needs_fit(choice) ? find_structure(executor, points, choice, {}, settings.trend).model : as_given(choice);
}

io::PointRequest request_for_modes(const ModesSettings& settings) {
  const ModelChoice& model = settings.model;
  const bool has_nugget = model.nugget.value_or(0) > 0;
  io::PointRequest request{{settings.columns.x, settings.columns.y, settings.columns.value},
                           most_points(settings.count),
                           "thin them out",
                           has_nugget};
  if (model.shape != VariogramShape::spherical || has_nugget) {
    request.most_points = max_dense_mode_points;
    request.remedy = "only a spherical model with no nugget takes more";
  } else if (settings.count.all) {
    request.remedy = fmt::format("for up to {}, give --count a number", max_mode_points);
  } else if (settings.save_energy) {
    request.most_points = max_spectrum_points;
    request.remedy = "leave out --save-energy";
  }
  return request;
}

}  // namespace

ModelModesOutcome run_modes(const FolderJob& job, const ModesSettings& settings) {
  constexpr int map_grid = 60;
  Stopwatch stopwatch;
  validate(as_given(settings.model));
  validate(settings.count);
  const auto files = jobs::mode_tables();
  std::vector<std::string> names = names_of(files);
  names.emplace_back("surfaces.csv");
  if (settings.save_energy) names.emplace_back("energy.npy");
  io::OutputFolder folder(job.output, {"modes", jobs::point_job_files(names)}, job.population);
  folder.protect(settings.places.table);

  const jobs::Workload work{{}, Executor(job.execution)};
  const Executor& executor = work.executor;
  const io::PointTable table = io::read_point_table(executor, job.population, job.reading, request_for_modes(settings));
  const std::vector<Point>& points = table.points;
  ModelModesOutcome outcome;
  outcome.notes = notes_on(work);
  outcome.notes.append_range(table.notes);
  std::vector<Point> places =
      jobs::chosen_places(executor, settings.places, settings.columns, job.reading, points, outcome.notes);
  if (places.empty() && std::ssize(points) <= max_dense_mode_points) places = points;
  if (places.empty())
    outcome.notes.push_back(fmt::format("with over {} points, surfaces.csv has no rows unless --at or --grid is given",
                                        max_dense_mode_points));
  stopwatch.lap("reading");

  SurfaceParts parts;
  report::RebuiltSurface map;
  jobs::naming_file(job.population, [&] {
    outcome.model = model_for_modes(executor, points, settings);
    outcome.surface = surface_modes(executor, points, outcome.model, settings.trend, settings.count);
    if (const Status status = outcome.surface.modes.status; status != Status::ok)
      throw InputError(std::string(describe(status)));
    stopwatch.lap("modes");
    if (settings.save_energy)
      io::write_npy(executor, folder.create("energy.npy"), energy_matrix(executor, points, outcome.model));
    if (places.empty()) return;
    std::tie(map.numbers, map.modes) = jobs::modes_with_vectors(outcome.surface);
    map.nodes = jobs::grid_over(points, map_grid);
    parts = surface_parts(executor, points, outcome.model, settings.trend, map.modes, places);
    map.parts = surface_parts(executor, points, outcome.model, settings.trend, map.modes, map.nodes);
    stopwatch.lap("surfaces");
  });
  for (const auto& [name, write] : files) write(work, outcome.surface, folder.create(name));
  jobs::write_mode_surfaces(executor, folder.create("surfaces.csv"), map.numbers, places, parts);
  io::write_rejection_table(executor, folder.create("rejected.csv"), {});
  stopwatch.lap("writing");

  jobs::write_page(
      folder, report::modes_page(outcome.surface, outcome.model, settings.trend, map, jobs::facts_of(outcome, false)));
  stopwatch.lap("report");
  outcome.summary = folder.commit(
      summary_json(work, outcome.notes, stopwatch,
                   {{{"faces", 1}},
                    jobs::figures_json(outcome.surface),
                    {{"sill", outcome.model.sill}, {"model", jobs::variogram_json(outcome.model)}},
                    jobs::source_json(job),
                    jobs::options_json(outcome.model.ranges, settings.count),
                    jobs::point_options_json(settings.columns, settings.model, settings.trend, settings.places)}));
  return outcome;
}

ModesOutcome run_modes(const FolderJob& job, const Ranges& ranges, const ModeCount& count) {
  validate(ranges);
  ModelModesOutcome outcome = run_modes(job, ModesSettings{.model = {.ranges = ranges}, .count = count});
  return {{std::move(outcome.summary), std::move(outcome.notes)}, std::move(outcome.surface)};
}

}  // namespace facewright
