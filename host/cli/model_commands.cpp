#include "facewright/model_jobs.hpp"
#include "host/cli/arguments.hpp"
#include "host/cli/commands.hpp"

namespace facewright::cli {
namespace {

/// Each command reads the parts that concern it.
struct ModelRequest {
  FolderJob job;
  std::filesystem::path saved;
  ModelSettings model;
  MorphSettings morph;
  GrowthSettings growth;
  PredictSettings predict;
};

void add_saved_model(CLI::App& app, ModelRequest& request) {
  add_input(app, "MODEL_DIR", request.saved, "The results of model, or their model.npz");
}

void add_scans_and_folder(CLI::App& app, FolderJob& job) {
  add_input(app, "SCANS", job.population, "A folder of meshes, each with its landmarks; or one mesh");
  add_output_folder(app, job.output);
  add_units_and_codes(app, job);
}

void add_mesh_saving(CLI::App& app, ModelRequest& request) {
  app.add_flag("--save-meshes", request.model.save_meshes, "Write each face in correspondence, as meshes/ID.ply");
}

void add_smoothing(CLI::App& app, AgeColumns& columns, Smoothness& smoothness) {
  app.add_option_function<std::string>(
         "--by", [&columns](const std::string& name) { columns.by = name == "none" ? "" : name; },
         "The column that divides people into groups")
      ->option_text("COLUMN|none [sex]");
  app.add_option("--width", smoothness.width, "How far either side of an age the kernel reaches")
      ->option_text(fmt::format("X [{}]", smoothness.width));
  add_choice(app, "--kernel", smoothness.kernel, std::array{AgeKernel::triangular, AgeKernel::gaussian},
             "A Gaussian has the same spread as the triangle");
}

void define_model(CLI::App& app, ModelRequest& request) {
  ModelOptions& options = request.model.options;
  add_scans_and_folder(app, request.job);
  app.add_option("--base", options.reference.base, "The scan whose mesh samples the others")
      ->option_text("ID [a well-covered one]");
  app.add_option("--trim", options.reference.trim_distance, "Keep the vertices that are this near to every scan")
      ->option_text(fmt::format("MM [{}]", options.reference.trim_distance));
  app.add_option("--variance", options.variance_percent, "Keep modes until they hold this much")
      ->option_text(fmt::format("PERCENT [{}]", options.variance_percent));
  add_whole_number(app, "--max-modes", options.most_modes, "But no more than this many");
  app.add_option("--subjects", request.job.subjects, "A table of face, age and sex, to keep for growth")
      ->option_text("FILE [subjects.csv]");
  add_mesh_saving(app, request);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_project(CLI::App& app, ModelRequest& request) {
  add_saved_model(app, request);
  add_scans_and_folder(app, request.job);
  add_mesh_saving(app, request);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_morph(CLI::App& app, ModelRequest& request) {
  MorphSettings& morph = request.morph;
  add_saved_model(app, request);
  app.add_option("-o,--output", request.job.output, "The mesh to write")->required()->option_text("FILE.ply");
  add_list(app, "--scores", morph.scores, "The first modes' scores, as in scores.csv", "A,B [0]");
  CLI::Option* mode =
      app.add_option_function<std::string>(
             "--mode", [&morph](const std::string& text) { read_whole_number("--mode", text, morph.mode.emplace()); },
             "Move along this one mode")
          ->option_text("N");
  app.add_option("--sd", morph.deviations, "By this many standard deviations")
      ->needs(mode)
      ->option_text(fmt::format("X [{}]", morph.deviations));
  app.add_option("--face", morph.face, "Take the scores of one of the model's faces")->option_text("ID");
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

void define_growth(CLI::App& app, ModelRequest& request) {
  GrowthSettings& growth = request.growth;
  add_input(app, "MODEL_DIR|TABLE", request.job.population,
            "The results of model; or a table with a row for each person");
  app.add_option("TABLES", growth.more_tables, "More tables with the same columns")->option_text(" ");
  add_output_folder(app, request.job.output);
  app.add_option("--subjects", request.job.subjects, "For a model: a table of face, age and groups")
      ->option_text("FILE [the model's]");
  add_list(app, "--columns", growth.columns, "For a table: the measurements to follow", "A,B");
  app.add_option("--age", growth.people.age, "The column of ages")->option_text("COLUMN [age]");
  add_smoothing(app, growth.people, growth.options.smoothness);
  add_list(app, "--ages", growth.options.ages, "The ages to give means for", "A,B [round ones]");
  add_whole_number(app, "--resamples", growth.options.resamples, "Of the bootstrap; 0 leaves it out");
  add_whole_number(app, "--permutations", growth.options.permutations, "Of the test between groups; 0 leaves it out");
  add_whole_number(app, "--seed", growth.options.seed, "Chooses the random numbers");
  add_units_and_codes(app, request.job);
  app.get_option("--units")->description("Has no effect here: columns keep their own units");
  add_execution(app, request.job.execution);
}

void define_predict(CLI::App& app, ModelRequest& request) {
  PredictSettings& predict = request.predict;
  add_saved_model(app, request);
  add_scans_and_folder(app, request.job);
  add_list(app, "--to", predict.ages, "The ages to move each face to", "A,B");
  app.add_option("--subjects", request.job.subjects, "The scans' ages and groups")->option_text("FILE [subjects.csv]");
  app.add_option("--age", predict.age, "Or else the age of every scan")->excludes("--subjects")->option_text("X");
  app.add_option("--group", predict.group, "And the group of every scan")->option_text("NAME");
  app.add_option("--model-subjects", predict.model_subjects, "The ages and groups of the model's faces")
      ->option_text("FILE [the model's]");
  add_smoothing(app, predict.people, predict.smoothness);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

constexpr std::size_t most_faces_shown = 20;

Answer answer_model(const ModelRequest& request) {
  const ModelOutcome outcome = run_model(request.job, request.model);
  const ShapeModel& model = outcome.modelling.model;
  std::string text = "mode    SD mm   share  together\n";
  double together = 0;
  for (Index k = 0; k < model.modes.rows; ++k) {
    const double share = 100 * model.variances[k] / model.total_variance;
    together += share;
    if (k < 5)
      text += fmt::format("{:4} {:8.2f} {:6.1f}% {:8.1f}%\n", k + 1,
                          std::sqrt(model.variances[k] / static_cast<double>(model.mean.size())), share, together);
  }
  text +=
      fmt::format("\n{} faces of {} vertices, on the mesh of {:?}. The {} modes kept hold {:.1f}% of the variance.\n",
                  model.faces.size(), model.mean.size(), model.reference.base_face, model.modes.rows, together);
  return folder_answer(outcome, text, outcome.modelling.rejected, request.job);
}

Answer answer_project(const ModelRequest& request) {
  const ProjectOutcome outcome = run_project(request.saved, request.job, request.model.save_meshes);
  const Projection& projection = outcome.projection;
  std::string text = fmt::format("{} faces have their scores.\n", projection.faces.size());
  if (projection.faces.size() <= most_faces_shown) {
    text = "residual mm  Mahalanobis  percentile  face\n";
    for (std::size_t i = 0; const FaceFigures& face : projection.figures)
      text += fmt::format("{:11.2f} {:12.1f} {:>11}  {:?}\n", face.residual, face.mahalanobis,
                          std::isnan(face.percentile) ? "-" : fmt::format("{:.1f}", face.percentile),
                          projection.faces[i++]);
  }
  return folder_answer(outcome, text, projection.rejected, request.job);
}

Answer answer_morph(const ModelRequest& request) {
  return {run_morph(request.saved, request.job.output, request.morph),
          fmt::format("The face is in {}\n", request.job.output.string())};
}

Answer answer_growth(const ModelRequest& request) {
  const GrowthOutcome outcome = run_growth(request.job, request.growth);
  const Growth& growth = outcome.growth;
  std::string text = "  people     ages reached  group\n";
  for (const Trajectory& each : growth.trajectories) {
    const std::string reach =
        each.fault.empty() ? fmt::format("{:.4g} to {:.4g}", each.reach.from, each.reach.to) : "none";
    text += fmt::format("{:8} {:>16}  {:?}\n", each.people, reach, each.group);
  }
  for (const GroupDistance& between : growth.distances) {
    if (!between.p_value || growth.distances.size() > 6) continue;
    text += fmt::format("Between {:?} and {:?}, over all ages: p = {:.2g}\n", growth.trajectories[between.first].group,
                        growth.trajectories[between.second].group, *between.p_value);
  }
  text += fmt::format("The kernel's width is {}; cross-validation suggests {}.\n", growth.options.smoothness.width,
                      growth.suggested_width);
  return folder_answer(outcome, text, outcome.rejected, request.job, request.growth.columns.empty() ? "face" : "row");
}

Answer answer_predict(const ModelRequest& request) {
  const PredictOutcome outcome = run_predict(request.saved, request.job, request.predict);
  std::string text = fmt::format("{} faces have their differences from the normal face.\n", outcome.people.size());
  if (outcome.people.size() <= most_faces_shown) {
    text = "    age  RMS mm from the normal face  face\n";
    for (const Prediction& person : outcome.people)
      text += fmt::format("{:7g} {:28.2f}  {:?}\n", person.age, person.rms_difference, person.face);
  }
  return folder_answer(outcome, text, outcome.rejected, request.job);
}

}  // namespace

void add_model_commands(Commands& commands) {
  commands.add("model", "Build a dense surface model from scans", define_model, answer_model);
  commands.add("project", "Score new scans in a model", define_project, answer_project);
  commands.add("morph", "Make a face from a model's scores", define_morph, answer_morph);
  commands.add("growth", "Find growth trajectories in a model or a table", define_growth, answer_growth);
  commands.add("predict", "Hold scans against the normal face, and age them", define_predict, answer_predict);
}

}  // namespace facewright::cli
