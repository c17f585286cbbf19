// The commands, and what each has to say when it is done.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>

#include "facewright/jobs.hpp"

namespace facewright::cli {

struct Answer {
  Outcome outcome;
  std::string result;          ///< For stdout, unless the summary is wanted instead
  std::string set_aside = {};  ///< For stderr
};

/// For a job that fills a folder.
Answer folder_answer(const Outcome& outcome, const std::string& result, std::span<const Rejection> rejected,
                     const FolderJob& job, std::string_view noun = "face");

class Commands {
 public:
  explicit Commands(CLI::App& app) : app_(app) {}

  /// `define` ties the arguments to a Request, which has a FolderJob called `job`. `run` gets it once they are read.
  template <class Request>
  void add(const char* name, const char* help, void (*define)(CLI::App&, Request&), Answer (*run)(const Request&)) {
    const auto request = std::make_shared<Request>();
    CLI::App& command = *app_.add_subcommand(name, help);
    define(command, *request);
    command.callback([this, request, run] {
      execution_ = &request->job.execution;
      chosen_ = [request, run] { return run(*request); };
    });
  }

  /// Runs the one that the command line names.
  Answer run(bool show_progress) const;

 private:
  CLI::App& app_;
  ExecutorOptions* execution_ = nullptr;
  std::function<Answer()> chosen_;
};

void add_sizing_commands(Commands& commands);
void add_model_commands(Commands& commands);
void add_kriging_commands(Commands& commands);
void add_form_commands(Commands& commands);
void add_utility_commands(Commands& commands);

}  // namespace facewright::cli
