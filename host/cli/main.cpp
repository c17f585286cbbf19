#include <fmt/core.h>

#include <cstdio>
#include <new>

#include "facewright/facewright.hpp"
#include "host/cli/interrupt.hpp"
#include "host/cli/plug_results.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cli/request.hpp"
#include "host/cli/results.hpp"

namespace facewright::cli {
namespace {

/// What a finished command has to say.
struct Answer {
  Outcome outcome;
  std::string result;          ///< For stdout, unless the summary is wanted instead
  std::string set_aside = {};  ///< For stderr
};

Answer folder_answer(const Outcome& outcome, const std::string& result, std::span<const Rejection> rejected,
                     const FolderJob& job) {
  return {outcome, fmt::format("{}Results are in {}\n", result, job.output.string()),
          show(rejected, job.output / "rejected.csv")};
}

Answer run(Request request) {
  FolderJob& job = request.job;
  ProgressBar bar(!request.quiet);
  job.execution.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  job.execution.stop = stop_on_interrupt();

  const auto sized = [&](const SizeOutcome& outcome) {
    return folder_answer(outcome, show(outcome.sizing) + show(outcome.plugs), outcome.sizing.rejected, job);
  };
  switch (request.command) {
    case Command::size: return sized(run_size(job, request.sizing, request.plugs));
    case Command::demo:
      return sized(run_demo(job.output, request.synthesis, request.sizing, job.execution, request.plugs));
    case Command::assign: {
      const AssignOutcome outcome = run_assign(request.system, job, request.assignment);
      return folder_answer(outcome, show(outcome), outcome.sizing.rejected, job);
    }
    case Command::inspect: {
      const InspectOutcome outcome =
          run_inspect(job, {request.face, request.sizing.preparation, request.sizing.ranges}, request.sizing.density);
      const std::string surface = outcome.surface ? fmt::format("\n{}", show(*outcome.surface)) : "";
      return folder_answer(outcome, show(outcome.inspection) + surface, outcome.rejected, job);
    }
    case Command::plug: {
      const PlugOutcome outcome = run_plug(job, request.face, request.sizing.preparation, *request.plugs);
      return {outcome, show(outcome)};
    }
    case Command::modes: {
      const ModesOutcome outcome = run_modes(job, *request.sizing.ranges, request.modes);
      return folder_answer(outcome, show(outcome.surface), {}, job);
    }
    case Command::seal: {
      const SealOutcome outcome = run_seal(job);
      return {outcome, show(outcome.files, outcome.population),
              show(outcome.population.rejected, outcome.files.rejected)};
    }
    case Command::synth:
      return {run_synth(job.output, request.synthesis, job.execution),
              fmt::format("{} simulated faces are in {}\n", request.synthesis.count, job.output.string())};
    case Command::info: {
      const InfoOutcome outcome = run_info(job.population, job.execution);
      return {outcome, outcome.text};
    }
    case Command::devices: break;
  }
  const std::vector<DeviceReport> devices = probe_devices();
  return {{.summary = summarise(devices)}, show(devices)};
}

ExitStatus present(const Answer& answer, const Request& request) {
  if (!request.quiet) {
    for (const std::string& note : answer.outcome.notes) fmt::print(stderr, "Note: {}\n", note);
  }
  if (request.json || !request.quiet) fmt::print("{}", request.json ? answer.outcome.summary : answer.result);
  if (std::fflush(stdout) != 0) throw OutputError("cannot write to the standard output");
  fmt::print(stderr, "{}", answer.set_aside);
  return answer.set_aside.empty() ? ExitStatus::done : ExitStatus::faces_set_aside;
}

ExitStatus fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "facewright: %s\n", message);
  return status;
}

ExitStatus run_command_line(int argc, const char* const* argv) try {
  const std::variant<Request, ExitStatus> parsed = parse_command_line(argc, argv);
  const auto* request = std::get_if<Request>(&parsed);
  return request != nullptr ? present(run(*request), *request) : std::get<ExitStatus>(parsed);
} catch (const InputError& error) {
  return fail(ExitStatus::bad_usage_or_input, error.what());
} catch (const OptionError& error) {
  return fail(ExitStatus::bad_usage_or_input, error.what());
} catch (const std::bad_alloc&) {
  return fail(ExitStatus::failed, "out of memory; try a smaller --memory, or fewer faces");
} catch (const std::exception& error) {
  return fail(ExitStatus::failed, error.what());
}

}  // namespace
}  // namespace facewright::cli

int main(int argc, char** argv) { return static_cast<int>(facewright::cli::run_command_line(argc, argv)); }
