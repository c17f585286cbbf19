#include "host/cli/arguments.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/form_results.hpp"
#include "host/cli/results.hpp"

namespace facewright::cli {
namespace {

struct CompareRequest {
  FolderJob job;
  std::filesystem::path b;
  CompareSettings settings;
  FormSelection both;
};

void define_compare(CLI::App& app, CompareRequest& request) {
  using enum CompareMethod;
  CompareSettings& settings = request.settings;
  add_input(app, "A", request.job.population, "The reference: a file of landmarks, or a file or folder of many");
  add_input(app, "B", request.b, "The target, likewise");
  app.add_option("-o,--output", request.job.output, "The folder for the tables and the page, if they are wanted")
      ->option_text("DIR");
  add_choice(app, "--method", settings.options.method, std::array{procrustes, edma, tps, fesa}, "How to compare them");
  app.add_flag("--scale", settings.options.scale, "Leave size out, and compare shape alone");
  app.add_option("--elements", settings.element_table, "For fesa, a table of triangles or tetrahedra; else Delaunay's")
      ->option_text("FILE");
  add_list(app, "--form", request.both.form_columns, "The columns that name a row's form, or none")->option_text("A,B");
  add_list(app, "--form-a", settings.a.form_columns, "The same, for A alone")->option_text("A,B");
  add_list(app, "--form-b", settings.b.form_columns, "The same, for B alone")->option_text("A,B");
  app.add_option("--label", request.both.label_column, "The column that names a row's landmark, or none")
      ->option_text("COLUMN");
  app.add_option("--label-a", settings.a.label_column, "The same, for A alone")->option_text("COLUMN");
  app.add_option("--label-b", settings.b.label_column, "The same, for B alone")->option_text("COLUMN");
  add_list(app, "--where-a", settings.a.conditions, "Take only these rows of A")->option_text("COLUMN=VALUE");
  add_list(app, "--where-b", settings.b.conditions, "Take only these rows of B")->option_text("COLUMN=VALUE");
  add_units_and_codes(app, request.job);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

Answer answer_compare(const CompareRequest& request) {
  CompareSettings settings = request.settings;
  for (FormSelection* own : {&settings.a, &settings.b}) {
    if (own->form_columns.empty()) own->form_columns = request.both.form_columns;
    if (own->label_column.empty()) own->label_column = request.both.label_column;
  }
  const CompareOutcome outcome = run_compare(request.job, request.b, settings);
  if (request.job.output.empty()) return {outcome, show(outcome), show(outcome.rejected, {}, "form")};
  return folder_answer(outcome, show(outcome), outcome.rejected, request.job, "form");
}

struct ClusterRequest {
  FolderJob job;
  ClusterSettings settings;
};

/// Unset for anything but A..B.
std::optional<ClusterRange> read_cluster_range(const char* flag, const std::string& text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) return std::nullopt;
  ClusterRange range;
  read_whole_number(flag, text.substr(0, dots), range.fewest);
  read_whole_number(flag, text.substr(dots + 2), range.most);
  return range;
}

void add_number_of_clusters(CLI::App& app, ClusterOptions& options) {
  const auto read_clusters = [&options](const std::string& text) {
    if (const std::optional<ClusterRange> range = read_cluster_range("--clusters", text)) {
      options.sweep = range;
      options.choose_from_sweep = true;
    } else if (text.find_first_of("-,:", 1) != std::string::npos) {
      throw CLI::ValidationError("--clusters", "give one number, or a range such as 2..8");
    } else {
      read_whole_number("--clusters", text, options.fuzzy.clusters);
    }
  };
  app.add_option_function<std::string>("--clusters", read_clusters,
                                       "How many, or a range to take the best of by Xie-Beni")
      ->required()
      ->option_text("K|A..B");
  const auto read_sweep = [&options](const std::string& text) {
    if (options.choose_from_sweep) throw CLI::ValidationError("--sweep", "--clusters already gives a range");
    options.sweep = read_cluster_range("--sweep", text);
    if (!options.sweep) throw CLI::ValidationError("--sweep", "give a range such as 2..8");
  };
  app.add_option_function<std::string>("--sweep", read_sweep, "Also give validity indices over this range")
      ->option_text("A..B");
}

void define_cluster(CLI::App& app, ClusterRequest& request) {
  ClusterSettings& settings = request.settings;
  ClusterOptions& options = settings.options;
  add_input(app, "TABLE", request.job.population, "Any table with a header");
  add_output_folder(app, request.job.output);
  add_list(app, "--columns", settings.columns, "The columns to cluster on")->required()->option_text("A,B");
  add_number_of_clusters(app, options);
  app.add_option("--fuzziness", options.fuzzy.fuzziness, "The exponent m; unless given, lowered if centres merge")
      ->option_text("M [2]");
  add_whole_number(app, "--restarts", options.fuzzy.restarts, "Random starts");
  add_whole_number(app, "--seed", options.fuzzy.seed, "Chooses the random numbers");
  add_choice(app, "--scale", options.scaling,
             std::array{ColumnScaling::none, ColumnScaling::standard, ColumnScaling::range},
             "Divide each column by its standard deviation, or by its range");
  add_whole_number(app, "--components", options.components, "Cluster on this many KLT scores; 0 means no KLT");
  add_choice(app, "--metric", options.metric, std::array{Metric::euclidean, Metric::mahalanobis},
             "mahalanobis weights by the inverse of the covariance");
  app.add_option("--weighting-matrix", settings.weighting_table, "A square table A, for distances (x - v)' A (x - v)")
      ->option_text("FILE");
  app.add_option("--weights", settings.weights, "How many cases each row stands for")->option_text("COLUMN");
  app.add_option("--id", settings.id, "What names each row in the results")->option_text("COLUMN");
  add_units_and_codes(app, request.job);
  add_execution(app, request.job.execution);
}

Answer answer_cluster(const ClusterRequest& request) {
  const ClusterOutcome outcome = run_cluster(request.job, request.settings);
  return folder_answer(outcome, show(outcome), outcome.rejected, request.job, "row");
}

}  // namespace

void add_form_commands(Commands& commands) {
  commands.add("compare", "Compare two forms, or two samples, by their landmarks", define_compare, answer_compare);
  commands.add("cluster", "Cluster the rows of any table, by fuzzy c-means and k-means", define_cluster,
               answer_cluster);
}

}  // namespace facewright::cli
