#include <fmt/core.h>

#include "host/cli/commands.hpp"
#include "host/cli/plug_results.hpp"
#include "host/cli/results.hpp"
#include "host/cli/sizing_arguments.hpp"

namespace facewright::cli {
namespace {

Answer sized(const SizeOutcome& outcome, const FolderJob& job) {
  return folder_answer(outcome, show(outcome.sizing) + show(outcome.plugs), outcome.sizing.rejected, job);
}

SynthesisOptions seeded_synthesis(const SizingRequest& request) {
  SynthesisOptions synthesis = request.synthesis;
  synthesis.seed = request.sizing.clustering.seed;
  return synthesis;
}

Answer answer_size(const SizingRequest& request) {
  return sized(run_size(request.job, request.sizing, request.plugs), request.job);
}

Answer answer_demo(const SizingRequest& request) {
  const FolderJob& job = request.job;
  return sized(run_demo(job.output, seeded_synthesis(request), request.sizing, job.execution, request.plugs), job);
}

Answer answer_assign(const SizingRequest& request) {
  const AssignOutcome outcome = run_assign(request.system, request.job, request.assignment);
  return folder_answer(outcome, show(outcome), outcome.sizing.rejected, request.job);
}

Answer answer_inspect(const SizingRequest& request) {
  const SizingOptions& sizing = request.sizing;
  const InspectOutcome outcome =
      run_inspect(request.job, {request.face, sizing.preparation, sizing.ranges}, sizing.density);
  const std::string surface = outcome.surface ? fmt::format("\n{}", show(*outcome.surface)) : "";
  return folder_answer(outcome, show(outcome.inspection) + surface, outcome.rejected, request.job);
}

Answer answer_plug(const SizingRequest& request) {
  const PlugOutcome outcome = run_plug(request.job, request.face, request.sizing.preparation, *request.plugs);
  return {outcome, show(outcome)};
}

Answer answer_seal(const SizingRequest& request) {
  const SealOutcome outcome = run_seal(request.job);
  return {outcome, show(outcome.files, outcome.population), show(outcome.population.rejected, outcome.files.rejected)};
}

Answer answer_synth(const SizingRequest& request) {
  const FolderJob& job = request.job;
  return {run_synth(job.output, seeded_synthesis(request), job.execution),
          fmt::format("{} simulated faces are in {}\n", request.synthesis.count, job.output.string())};
}

Answer answer_info(const SizingRequest& request) {
  const InfoOutcome outcome = run_info(request.job.population, request.job.execution);
  return {outcome, outcome.text};
}

Answer answer_devices(const SizingRequest& /*request*/) {
  const std::vector<DeviceReport> devices = probe_devices();
  return {{.summary = summarise(devices)}, show(devices)};
}

}  // namespace

void add_sizing_commands(Commands& commands) {
  commands.add("size", "Faces in; sizes, tariffs, fits and prototypes out", define_size, answer_size);
  commands.add("assign", "Give new faces a size from a saved system", define_assign, answer_assign);
  commands.add("inspect", "Take one face through every step", define_inspect, answer_inspect);
  commands.add("plug", "Make one face a plug to print", define_plug, answer_plug);
  commands.add("seal", "Draw seal areas on scans", define_seal, answer_seal);
}

void add_utility_commands(Commands& commands) {
  commands.add("demo", "Size a simulated population", define_demo, answer_demo);
  commands.add("synth", "Write a simulated population", define_synth, answer_synth);
  commands.add("info", "Say what a file holds", define_info, answer_info);
  commands.add<SizingRequest>("devices", "Say what hardware works", [](CLI::App&, SizingRequest&) {}, answer_devices);
}

}  // namespace facewright::cli
