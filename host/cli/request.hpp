// What a command line asks for.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "facewright/jobs.hpp"

namespace facewright::cli {

enum class Command { size, assign, inspect, plug, seal, modes, demo, synth, info, devices };

/// Each command reads the parts that concern it.
struct Request {
  Command command = Command::size;
  FolderJob job;
  SizingOptions sizing;
  std::filesystem::path system;
  AssignOptions assignment;
  std::optional<std::string> face;
  std::optional<PlugSettings> plugs = PlugSettings{};
  ModeCount modes;
  SynthesisOptions synthesis;
  bool json = false;
  bool quiet = false;
};

enum class ExitStatus { done = 0, failed = 1, bad_usage_or_input = 2, faces_set_aside = 3 };

/// Gives a status instead if there is nothing to run: it has then printed the help, the version or the mistake.
std::variant<Request, ExitStatus> parse_command_line(int argc, const char* const* argv);

}  // namespace facewright::cli
