#include <fmt/core.h>

#include <cstdio>
#include <new>

#include "facewright/error.hpp"
#include "host/cli/commands.hpp"

namespace facewright::cli {
namespace {

enum class ExitStatus { done = 0, failed = 1, bad_usage_or_input = 2, faces_set_aside = 3 };

struct Verbosity {
  bool json = false;
  bool quiet = false;
};

ExitStatus present(const Answer& answer, Verbosity verbosity) {
  if (!verbosity.quiet) {
    for (const std::string& note : answer.outcome.notes) fmt::print(stderr, "Note: {}\n", note);
  }
  if (verbosity.json || !verbosity.quiet) fmt::print("{}", verbosity.json ? answer.outcome.summary : answer.result);
  if (std::fflush(stdout) != 0) throw OutputError("cannot write to the standard output");
  fmt::print(stderr, "{}", answer.set_aside);
  return answer.set_aside.empty() ? ExitStatus::done : ExitStatus::faces_set_aside;
}

ExitStatus parse_and_run(int argc, const char* const* argv) {
  CLI::App app("Turns a population of 3D faces into oxygen-mask sizes, shape models and growth trajectories.",
               "facewright");
  app.set_version_flag("--version", fmt::format("facewright {}", version()));
  app.footer("Exit status: 0 done; 1 failed; 2 bad usage or input; 3 done, but some faces were set aside.");
  app.get_formatter()->column_width(40);
  app.require_subcommand(0, 1);

  Commands commands(app);
  add_sizing_commands(commands);
  add_model_commands(commands);
  add_kriging_commands(commands);
  add_form_commands(commands);
  add_utility_commands(commands);
  Verbosity verbosity;
  for (CLI::App* command : app.get_subcommands({})) {
    command->add_flag("--json", verbosity.json, "Print the summary as JSON");
    command->add_flag("-q,--quiet", verbosity.quiet, "Print no progress, notes or tables");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& success) {
    app.exit(success);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "facewright: {}\nRun with --help to see the commands and options.\n", error.what());
    return ExitStatus::bad_usage_or_input;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return ExitStatus::bad_usage_or_input;
  }
  return present(commands.run(!verbosity.quiet), verbosity);
}

ExitStatus fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "facewright: %s\n", message);
  return status;
}

ExitStatus run_command_line(int argc, const char* const* argv) try {
  return parse_and_run(argc, argv);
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
