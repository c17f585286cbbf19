#include "host/cli/sizing_arguments.hpp"

namespace facewright::cli {
namespace {

void add_reading(CLI::App& app, FolderJob& job) {
  add_units_and_codes(app, job);
  SealingOptions& sealing = job.sealing;
  add_choice(app, "--line", sealing.line, std::array{SealLine::under_chin, SealLine::above_chin},
             "The seal line to draw on scans");
  CLI::Option* line =
      app.add_option("--template", sealing.template_line, "A line that you drew on one scan, to carry to all")
          ->excludes("--line")
          ->option_text("FILE");
  app.add_option("--template-scan", sealing.template_scan, "The mesh that you drew it on")
      ->needs(line)
      ->option_text("FILE [by its name]");
}

void add_population(CLI::App& app, FolderJob& job) {
  add_input(app, "POPULATION", job.population,
            "A CSV with columns face,part,x,y,z, or a folder of CSV files, x y z files or scans");
}

void add_population_and_folder(CLI::App& app, FolderJob& job) {
  add_population(app, job);
  add_output_folder(app, job.output);
  add_reading(app, job);
}

void add_frame(CLI::App& app, PreparationOptions& preparation) {
  add_choice(app, "--orient", preparation.orientation, std::array{Orientation::midline, Orientation::pca},
             "What the x axis follows");
  app.add_flag("--mirror", preparation.mirror, "Reflect every face, for a digitiser with left-handed axes");
}

// CLI11 applies options in the order of their definition, so those defined after --thesis override it.
void add_preparation(CLI::App& app, SizingOptions& options) {
  app.add_flag_callback(
      "--thesis", [&options] { options = SizingOptions::thesis(); },
      "Run the method as Piccus et al. published it; other options override this");
  PreparationOptions& preparation = options.preparation;
  add_frame(app, preparation);
  add_choice(app, "--sparse", preparation.sparsing, std::array{Sparsing::even, Sparsing::deviation},
             "How the seal line is thinned");
  add_whole_number(app, "--points", preparation.points, "Points left on the seal line");
  add_ranges(app, options.ranges)->option_text("AX,AY [fitted]");
}

void add_limits(CLI::App& app, std::optional<double>& tolerance, std::optional<double>& max_gap,
                std::string_view usual) {
  app.add_option("--tolerance", tolerance, "The mismatch up to which a mask fits")
      ->option_text(fmt::format("MM [{}]", usual));
  app.add_option("--max-gap", max_gap, "A second limit, on the largest gap")->option_text("MM");
}

void add_subjects(CLI::App& app, FolderJob& job) {
  SurveyColumns& columns = job.columns;
  app.add_option("--subjects", job.subjects, "A table with the column face, and others to report fit by")
      ->option_text("FILE [subjects.csv]");
  app.add_option("--by", columns.by, "Its columns to report by")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("A,B [all]");
  app.add_option("--weights", columns.weights, "Its column of survey weights")->option_text("COLUMN");
  CLI::Option* tests =
      app.add_option("--fit-test", columns.fit_test, "Its column of passes and fails, to estimate the tolerance from")
          ->option_text("COLUMN");
  app.add_option("--pass-mark", columns.pass_mark, "That column holds fit factors, and this one passes")
      ->needs(tests)
      ->option_text("X");
}

void add_number_of_sizes(CLI::App& app, SizingOptions& options) {
  app.add_option("--accommodate", options.accommodate, "Make the fewest sizes that fit this share; needs --tolerance")
      ->transform([](const std::string& text) { return text.ends_with('%') ? text.substr(0, text.size() - 1) : text; })
      ->option_text("PERCENT");
  const auto read = [&options](const std::string& text) {
    if (const std::size_t dots = text.find(".."); dots != std::string::npos) {
      SizeRange& range = options.sweep.emplace();
      read_whole_number("--sizes", text.substr(0, dots), range.fewest);
      read_whole_number("--sizes", text.substr(dots + 2), range.most);
      return;
    }
    if (text.find_first_of("-,:", 1) != std::string::npos)
      throw CLI::ValidationError("--sizes", "give one number, or a range such as 2..12");
    read_whole_number("--sizes", text, options.clustering.clusters);
    if (options.accommodate) options.sweep = {1, options.clustering.clusters};
  };
  app.add_option_function<std::string>("--sizes", read, "How many sizes to make, or a range to sweep, such as 2..12")
      ->option_text(fmt::format("N|A..B [{}]", options.clustering.clusters));
}

void add_sizing(CLI::App& app, SizingOptions& options) {
  add_preparation(app, options);
  add_number_of_sizes(app, options);
  app.add_option("--features", options.features,
                 "What to cluster on; the best fit wins. Any of " + names_of(all_feature_sets, ", "))
      ->transform(one_of(all_feature_sets))
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text(fmt::format("A,B [{}]", names_of(options.features, ",")));
  add_whole_number(app, "--components", options.components, "Numbers per face in a feature set");
  app.add_option("--fuzziness", options.clustering.fuzziness,
                 "The exponent of fuzzy c-means; unless given, lowered if sizes merge")
      ->option_text("M [2]");
  add_whole_number(app, "--restarts", options.clustering.restarts, "Random starts of fuzzy c-means");
  add_whole_number(app, "--seed", options.clustering.seed, "Chooses the random numbers");
  add_choice(app, "--prototype", options.prototype, std::array{Prototype::mean, Prototype::face},
             "A size's mean form, or its representative face");
  add_choice(app, "--objective", options.objective, std::array{Objective::mean, Objective::coverage},
             "Serve each size's average face, or fit the most people");
  add_limits(app, options.tolerance, options.max_gap, fmt::format("{}, a convention", conventional_tolerance));
  add_whole_number(app, "--folds", options.folds, "Folds behind the held-out fit; 0 leaves it out");
  app.add_flag("--save-energy", options.keep_energy, "Write the energy matrices too, as energy.npy");
}

void add_synthesis(CLI::App& app, SynthesisOptions& options) {
  add_whole_number(app, "--count", options.count, "How many faces to simulate");
  app.add_option("--spread", options.spread, "Scales how much people differ")
      ->option_text(fmt::format("X [{}]", options.spread));
}

// After --thesis, which would undo it.
void add_density(CLI::App& app, SizingRequest& request) {
  CLI::Option* count = add_mode_count(app, request.modes);
  const auto set_density = [&request](double step) { request.sizing.density = {step, request.modes}; };
  count->needs(app.add_option_function<double>("--density", set_density,
                                               "Find the modes of each scan's surface, on a grid with this step")
                   ->option_text("MM"));
}

std::vector<CLI::Option*> add_plug_shape(CLI::App& app, PlugSettings& settings) {
  PlugOptions& options = settings.options;
  const auto add_number = [&](const char* flag, double& target, const char* unit, const char* help) {
    return app.add_option(flag, target, help)->option_text(fmt::format("{} [{}]", unit, target));
  };
  return {app.add_option("--shell-depth", options.shell_depth, "From the seal area's mean plane to the valve face")
              ->option_text("MM [to suit the face]"),
          add_number("--band-width", options.band_width, "MM", "How far the plug runs on beyond the seal line"),
          add_number("--rod-diameter", options.rod_diameter, "MM", "Of the socket for the dipping rod"),
          add_number("--shrinkage", options.shrinkage, "PERCENT", "Enlarge the plug for rubber that shrinks this much"),
          app.add_option("--shell", settings.shell_table, "Your hard shell's sections: a table of section,x,y,z")
              ->option_text("FILE")};
}

void add_size_plugs(CLI::App& app, SizingRequest& request) {
  const std::vector<CLI::Option*> shape = add_plug_shape(app, *request.plugs);
  CLI::Option* none = app.add_flag_callback("--no-plugs", [&request] { request.plugs.reset(); }, "Write no plugs");
  for (CLI::Option* option : shape) none->excludes(option);
}

}  // namespace

void define_size(CLI::App& app, SizingRequest& request) {
  add_population_and_folder(app, request.job);
  add_sizing(app, request.sizing);
  add_subjects(app, request.job);
  add_density(app, request);
  add_size_plugs(app, request);
  add_execution(app, request.job.execution);
}

void define_assign(CLI::App& app, SizingRequest& request) {
  AssignOptions& options = request.assignment;
  add_input(app, "SIZING_DIR", request.system, "The results of size, or their sizing.json");
  add_population_and_folder(app, request.job);
  add_limits(app, options.tolerance, options.max_gap, "the system's");
  app.add_flag_function(
      "--mirror,!--no-mirror", [&options](std::int64_t count) { options.mirror = count > 0; },
      "Reflect every face, or not; by default as for the system's");
  CLI::Option* library =
      app.add_option("--library", options.library, "The faces of existing custom plugs, to rank by fit")
          ->option_text("POPULATION");
  add_whole_number(app, "--matches", options.matches, "Plugs to list for each face");
  app.get_option("--matches")->needs(library);
  add_subjects(app, request.job);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_inspect(CLI::App& app, SizingRequest& request) {
  add_population_and_folder(app, request.job);
  app.add_option("--face", request.face, "The face to inspect")->option_text("ID [the first]");
  add_preparation(app, request.sizing);
  add_density(app, request);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_plug(CLI::App& app, SizingRequest& request) {
  add_population(app, request.job);
  app.add_option("-o,--output", request.job.output, "The STL file to write; the seal curves go beside it, as DXF")
      ->required()
      ->option_text("FILE.stl");
  add_reading(app, request.job);
  app.add_option("--face", request.face, "The face to make it for")->option_text("ID [the first]");
  add_frame(app, request.sizing.preparation);
  add_plug_shape(app, *request.plugs);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_seal(CLI::App& app, SizingRequest& request) {
  app.add_option("SCANS", request.job.population, "A folder of meshes, each with its landmarks; or one mesh")
      ->required()
      ->option_text(" ");
  app.add_option("-o,--output", request.job.output,
                 "The CSV to write; quality figures and a contact sheet go beside it")
      ->required()
      ->option_text("FILE");
  add_reading(app, request.job);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_demo(CLI::App& app, SizingRequest& request) {
  request.job.output = "facewright-demo";
  app.add_option("-o,--output", request.job.output, "The folder for the results")->option_text("DIR [facewright-demo]");
  add_synthesis(app, request.synthesis);
  add_sizing(app, request.sizing);
  add_size_plugs(app, request);
  add_execution(app, request.job.execution);
}

void define_synth(CLI::App& app, SizingRequest& request) {
  app.add_option("-o,--output", request.job.output, "The CSV to write")->required()->option_text("FILE");
  add_synthesis(app, request.synthesis);
  add_whole_number(app, "--seed", request.sizing.clustering.seed, "Chooses the people");
  add_whole_number(app, "--take", request.synthesis.take, "Another take traces the same people again");
  add_execution(app, request.job.execution);
}

void define_info(CLI::App& app, SizingRequest& request) {
  add_input(app, "FILE", request.job.population, "A mesh, a file of landmarks, or a table of seal areas");
  add_whole_number(app, "--threads", request.job.execution.threads, "CPU threads; 0 means every core");
}

}  // namespace facewright::cli
