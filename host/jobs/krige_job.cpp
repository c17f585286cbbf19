// Kriging a table of points.
#include "host/io/csv_writer.hpp"
#include "host/io/point_table.hpp"
#include "host/io/rejection_table.hpp"
#include "host/jobs/point_jobs.hpp"
#include "host/jobs/reports.hpp"
#include "host/report/kriging_page.hpp"

namespace facewright {
namespace {

ValidationErrors validation_errors(std::span<const Point> points, const Predictions& left_out) {
  double count = 0, total = 0, squares = 0, standardised = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!(left_out.variances[i] > 0)) continue;
    const double error = points[i].z - left_out.estimates[i];
    ++count;
    total += error;
    squares += error * error;
    standardised += error * error / left_out.variances[i];
  }
  return {total / count, std::sqrt(squares / count), std::sqrt(standardised / count)};
}

void write_kriging_tables(const Executor& executor, const io::OutputFolder& folder, const KrigeOutcome& outcome) {
  io::write_csv(executor, folder.create("predictions.csv"), "x,y,estimate,variance", std::ssize(outcome.places),
                [&](Index i, io::CsvText& csv) {
                  csv.row(outcome.places[i].x, outcome.places[i].y, outcome.predictions.estimates[i],
                          outcome.predictions.variances[i]);
                });
  io::write_csv(executor, folder.create("validation.csv"), "x,y,value,estimate,variance", std::ssize(outcome.points),
                [&](Index i, io::CsvText& csv) {
                  const auto& [x, y, value] = outcome.points[i];
                  csv.row(x, y, value, outcome.left_out.estimates[i], outcome.left_out.variances[i]);
                });
  const SpatialStructure& structure = outcome.structure;
  io::write_csv(executor, folder.create("variogram.csv"), "kind,direction,window,distance,pairs,semivariance", 1,
                [&](Index, io::CsvText& csv) {
                  const auto add = [&](std::string_view kind, const ExperimentalVariogram& variogram) {
                    for (const Lag& lag : variogram.lags)
                      csv.row(kind, variogram.window.direction, variogram.window.width, lag.distance, lag.pairs,
                              lag.semivariance);
                  };
                  add("all", structure.all_directions);
                  for (const ExperimentalVariogram& window : structure.windows) add("window", window);
                  for (const ExperimentalVariogram& petal : structure.rose) add("rose", petal);
                });
  io::write_rejection_table(executor, folder.create("rejected.csv"), {});
}

jobs::Json kriging_json(const KrigeOutcome& outcome, const KrigeSettings& settings) {
  const ValidationErrors& errors = outcome.errors;
  const int neighbours = outcome.options.neighbours.value_or(every_point);
  return {{"faces", 1},
          {"points", outcome.points.size()},
          {"places", outcome.places.size()},
          {"model", jobs::variogram_json(outcome.structure.model)},
          {"fitted", needs_fit(settings.model)},
          {"rose_ranges", outcome.structure.rose_ranges},
          {"validation",
           {{"mean_error", errors.mean}, {"rms_error", errors.rms}, {"standardised_rms", errors.standardised_rms}}},
          {"options",
           {{"log", settings.logarithm},
            {"drift", name(outcome.options.drift.value_or(Drift::constant))},
            {"neighbours", neighbours == every_point ? jobs::Json("all") : jobs::Json(neighbours)},
            {"cutoff", outcome.structure.all_directions.cutoff},
            {"lags", settings.variogram.lags}}}};
}

void note_on_fit(KrigeOutcome& outcome, const KrigeSettings& settings) {
  const VariogramModel& model = outcome.structure.model;
  if (!settings.model.ranges && levels_off(model.shape) && model.ranges.x > 2 * outcome.structure.all_directions.cutoff)
    outcome.notes.emplace_back(
        "the variogram does not level off within the cutoff, so it settles the model's slope but not its sill or "
        "range");
  const auto [lowest, highest] = std::ranges::minmax(outcome.points, {}, &Point::z);
  const auto is_wild = [&](double estimate) {
    return std::max(lowest.z - estimate, estimate - highest.z) > highest.z - lowest.z;
  };
  if (const auto wild = std::ranges::count_if(outcome.predictions.estimates, is_wild); wild > 0 && highest.z > lowest.z)
    outcome.notes.push_back(
        fmt::format("{} of the estimates lie far outside the range of the values; look at their variances", wild));
  if (const double ratio = outcome.errors.standardised_rms; ratio < 0.5 || ratio > 2) {
    outcome.notes.push_back(fmt::format(
        "leave-one-out errors are {:.2g} times what the variances imply; another --model may suit better", ratio));
  }
}

}  // namespace

KrigeOutcome run_krige(const FolderJob& job, const KrigeSettings& settings) {
  constexpr int usual_grid = 100, map_grid = 80;
  Stopwatch stopwatch;
  const ModelChoice& choice = settings.model;
  validate(as_given(choice));
  settled(settings.kriging, choice.shape, 0);
  io::OutputFolder folder(job.output,
                          {"krige", jobs::point_job_files({"predictions.csv", "validation.csv", "variogram.csv"})},
                          job.population);
  folder.protect(settings.places.table);
  const jobs::Workload work{{}, Executor(job.execution)};
  const Executor& executor = work.executor;

  const ReadOptions reading{.missing = job.reading.missing};
  const auto& [x, y, value] = settings.columns;
  io::PointTable table = io::read_point_table(executor, job.population, reading,
                                              {.columns = {x, y, value},
                                               .most_points = max_kriging_points,
                                               .remedy = "thin them out",
                                               .may_clash = choice.nugget ? *choice.nugget > 0 : needs_fit(choice),
                                               .blank_is_missing = true,
                                               .logarithm = settings.logarithm});
  KrigeOutcome outcome;
  outcome.points = std::move(table.points);
  outcome.notes = notes_on(work);
  outcome.notes.append_range(table.notes);
  outcome.options = settled(settings.kriging, choice.shape, std::ssize(outcome.points));
  outcome.places =
      jobs::chosen_places(executor, settings.places, settings.columns, reading, outcome.points, outcome.notes);
  const bool places_make_the_map = outcome.places.empty();
  if (places_make_the_map) outcome.places = jobs::grid_over(outcome.points, usual_grid);
  stopwatch.lap("reading");

  report::KrigedMap map;
  jobs::naming_file(job.population, [&] {
    // The variogram is that of what the trend and the drift leave.
    const TrendOrder drift = outcome.options.drift == Drift::linear ? TrendOrder::linear : TrendOrder::none;
    outcome.structure =
        find_structure(executor, outcome.points, choice, settings.variogram, std::max(drift, outcome.options.trend));
    stopwatch.lap("variograms");
    const Kriging kriging(executor, outcome.points, outcome.structure.model, settings.kriging);
    outcome.predictions = kriging.predict(outcome.places);
    stopwatch.lap("kriging");
    outcome.left_out = kriging.leave_one_out();
    stopwatch.lap("validating");
    map.nodes = places_make_the_map ? outcome.places : jobs::grid_over(outcome.points, map_grid);
    try {
      map.values = places_make_the_map ? outcome.predictions : kriging.predict(map.nodes);
    } catch (const InputError& error) {
      outcome.notes.push_back(fmt::format("the page has no map: {}", error.what()));
    }
  });
  outcome.errors = validation_errors(outcome.points, outcome.left_out);
  note_on_fit(outcome, settings);
  write_kriging_tables(executor, folder, outcome);
  stopwatch.lap("writing");

  jobs::write_page(folder, report::kriging_page(outcome, settings, map, jobs::facts_of(outcome, false)));
  stopwatch.lap("report");
  outcome.summary = folder.commit(
      summary_json(work, outcome.notes, stopwatch,
                   {jobs::source_json(job),
                    jobs::point_options_json(settings.columns, choice, outcome.options.trend, settings.places),
                    kriging_json(outcome, settings)}));
  return outcome;
}

}  // namespace facewright
