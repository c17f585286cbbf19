#include "host/cli/arguments.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/results.hpp"

namespace facewright::cli {
namespace {

struct ModesRequest {
  FolderJob job;
  std::optional<Ranges> ranges;
  ModeCount count;
};

void define_modes(CLI::App& app, ModesRequest& request) {
  add_input(app, "POINTS", request.job.population, "A table of x, y and z, already in its frame");
  add_output_folder(app, request.job.output);
  add_ranges(app, request.ranges)->required()->option_text("AX,AY");
  add_mode_count(app, request.count);
  add_units_and_codes(app, request.job);
  add_unused_seed(app);
  add_execution(app, request.job.execution);
}

Answer answer_modes(const ModesRequest& request) {
  const ModesOutcome outcome = run_modes(request.job, *request.ranges, request.count);
  return folder_answer(outcome, show(outcome.surface), {}, request.job);
}

}  // namespace

void add_kriging_commands(Commands& commands) {
  commands.add("modes", "Find the bending modes of a table of points", define_modes, answer_modes);
}

}  // namespace facewright::cli
