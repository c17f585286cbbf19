#include "facewright/kriging_jobs.hpp"
#include "host/cli/arguments.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/results.hpp"

namespace facewright::cli {
namespace {

struct KrigeRequest {
  FolderJob job;
  KrigeSettings settings;
  std::vector<double> directions = {0, 90};
  double window = 90;
};

struct ModesRequest {
  FolderJob job;
  ModesSettings settings;
};

void add_optional_number(CLI::App& app, const char* flag, std::optional<double>& target, const char* help) {
  app.add_option_function<double>(flag, [&target](double value) { target = value; }, help)->option_text("X");
}

void add_point_table(CLI::App& app, FolderJob& job, PointColumnNames& columns) {
  add_input(app, "POINTS", job.population, "A table of x, y and a value");
  add_output_folder(app, job.output);
  app.add_option("--value", columns.value, "The column of values")->option_text("COLUMN [z]");
  app.add_option("--x", columns.x, "The column of x")->option_text("COLUMN [x]");
  app.add_option("--y", columns.y, "The column of y")->option_text("COLUMN [y]");
}

void add_variogram_model(CLI::App& app, ModelChoice& model, TrendOrder& trend) {
  using enum VariogramShape;
  add_choice(app, "--model", model.shape, std::array{spherical, exponential, gaussian, linear, thin_plate},
             "The variogram's shape");
  add_optional_number(app, "--nugget", model.nugget, "Its nugget");
  add_optional_number(app, "--sill", model.sill, "Its partial sill");
  const auto set_ranges = [&model](const std::vector<double>& ranges) {
    if (ranges.empty() || ranges.size() > 2)
      throw CLI::ValidationError("--range", "give one length or two, such as 33.6,17.7");
    model.ranges = {ranges.front(), ranges.back()};
  };
  app.add_option_function<std::vector<double>>(
         "--range", set_ranges,
         "Its range, or those along and across the angle; 95% of the sill if exponential or gaussian")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("A[,B]");
  add_optional_number(app, "--angle", model.angle, "The direction of the first range, in degrees from x towards y");
  app.add_flag("--anisotropic", model.anisotropic, "Fit two ranges and their angle")->excludes("--range");
  add_choice(app, "--trend", trend, std::array{TrendOrder::none, TrendOrder::linear, TrendOrder::quadratic},
             "A polynomial to remove first");
}

void add_places(CLI::App& app, PlaceChoice& places) {
  const auto set_grid = [&places](const std::string& text) {
    const std::size_t comma = text.find(',');
    read_whole_number("--grid", text.substr(0, comma), places.columns);
    if (comma != std::string::npos) read_whole_number("--grid", text.substr(comma + 1), places.rows);
    if (places.columns < 1 || (comma != std::string::npos && places.rows < 1))
      throw CLI::ValidationError("--grid", "give 1 or more nodes");
  };
  CLI::Option* const at = app.add_option("--at", places.table, "A table of the places wanted")->option_text("FILE");
  app.add_option_function<std::string>("--grid", set_grid,
                                       "Nodes along the longer side of the points' box, or along x and y")
      ->option_text("N|NX,NY")
      ->excludes(at);
}

void define_krige(CLI::App& app, KrigeRequest& request) {
  KrigeSettings& settings = request.settings;
  KrigingOptions& kriging = settings.kriging;
  add_point_table(app, request.job, settings.columns);
  app.add_flag("--log", settings.logarithm, "Krige the value's natural logarithm");
  add_variogram_model(app, settings.model, kriging.trend);
  app.add_option_function<Drift>(
         "--drift", [&kriging](Drift drift) { kriging.drift = drift; }, "Ordinary kriging, or universal")
      ->transform(one_of(std::array{Drift::constant, Drift::linear}))
      ->option_text("constant|linear");
  const auto set_neighbours = [&kriging](const std::string& text) {
    int count = every_point;
    if (text != "all") read_whole_number("--neighbours", text, count);
    if (text != "all" && count < 1) throw CLI::ValidationError("--neighbours", "give 1 or more, or all");
    kriging.neighbours = count;
  };
  app.add_option_function<std::string>("--neighbours", set_neighbours,
                                       "By default all of up to 5,000 points, and otherwise 32")
      ->option_text("K|all");
  add_places(app, settings.places);
  add_optional_number(app, "--cutoff", settings.variogram.cutoff, "The variogram's greatest distance");
  add_whole_number(app, "--lags", settings.variogram.lags, "Its bins");
  app.add_option("--directions", request.directions, "The middles of its windows, in degrees")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("A,B,... [0,90]");
  app.add_option("--window", request.window, "Their whole width")->option_text("DEGREES [90]");
  add_units_and_codes(app, request.job);
  app.get_option("--units")->description("Has no effect: results keep the table's units");
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

std::string show_model(const VariogramModel& model) {
  const std::string across = model.ranges.x == model.ranges.y
                                 ? ""
                                 : fmt::format(" at {:.1f} degrees and {:.6g} across", model.angle, model.ranges.y);
  return fmt::format("model          {}: nugget {:.6g}, partial sill {:.6g}, range {:.6g}{}\n", name(model.shape),
                     model.nugget, model.sill, model.ranges.x, across);
}

Answer answer_krige(const KrigeRequest& request) {
  KrigeSettings settings = request.settings;
  settings.variogram.windows.clear();
  for (const double direction : request.directions) settings.variogram.windows.push_back({direction, request.window});
  const KrigeOutcome outcome = run_krige(request.job, settings);
  const int neighbours = outcome.options.neighbours.value_or(every_point);
  const std::string text = fmt::format(
      "{}places         {}, from {} of {} points\nleave-one-out  RMS error {:.4g}, which is {:.3g} times what the "
      "variances imply\n",
      show_model(outcome.structure.model), outcome.places.size(),
      neighbours == every_point ? "all" : fmt::format("the nearest {}", neighbours), outcome.points.size(),
      outcome.errors.rms, outcome.errors.standardised_rms);
  return folder_answer(outcome, text, {}, request.job);
}

void define_modes(CLI::App& app, ModesRequest& request) {
  ModesSettings& settings = request.settings;
  add_point_table(app, request.job, settings.columns);
  add_variogram_model(app, settings.model, settings.trend);
  add_mode_count(app, settings.count);
  add_places(app, settings.places);
  app.add_flag("--save-energy", settings.save_energy, "Write the energy matrix too");
  add_units_and_codes(app, request.job);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

Answer answer_modes(const ModesRequest& request) {
  const ModelModesOutcome outcome = run_modes(request.job, request.settings);
  return folder_answer(outcome, show_model(outcome.model) + show(outcome.surface), {}, request.job);
}

void define_egg(CLI::App& app, ModesRequest& request) {
  add_output_folder(app, request.job.output);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

Answer answer_egg(const ModesRequest& request) {
  const EggOutcome outcome = run_egg(request.job.output, request.job.execution);
  std::string text = "egg          sill  largest eigenvalue  ratio\n";
  for (const Egg& egg : outcome.eggs) {
    text += fmt::format("{:<10} {:6.2f}  {:18.5f}  {:.3f}\n", egg.name, egg.sill, egg.eigenvalues[0],
                        egg.eigenvalues[0] / outcome.eggs[0].eigenvalues[0]);
  }
  return folder_answer(outcome, text, {}, request.job);
}

}  // namespace

void add_kriging_commands(Commands& commands) {
  commands.add("krige", "Fit a variogram to a table of points, and krige them", define_krige, answer_krige);
  commands.add("modes", "Find the bending modes of a table of points", define_modes, answer_modes);
  commands.add("egg", "Rerun the thesis's study of how eigenvalues follow form", define_egg, answer_egg);
}

}  // namespace facewright::cli
