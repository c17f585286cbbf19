// What the commands that work on seal areas take.
#pragma once

#include "host/cli/arguments.hpp"

namespace facewright::cli {

/// Each command reads the parts that concern it.
struct SizingRequest {
  FolderJob job;
  SizingOptions sizing;
  std::filesystem::path system;
  AssignOptions assignment;
  std::optional<std::string> face;
  std::optional<PlugSettings> plugs = PlugSettings{};
  ModeCount modes;
  SynthesisOptions synthesis;
};

void define_size(CLI::App& app, SizingRequest& request);
void define_assign(CLI::App& app, SizingRequest& request);
void define_inspect(CLI::App& app, SizingRequest& request);
void define_plug(CLI::App& app, SizingRequest& request);
void define_seal(CLI::App& app, SizingRequest& request);
void define_demo(CLI::App& app, SizingRequest& request);
void define_synth(CLI::App& app, SizingRequest& request);
void define_info(CLI::App& app, SizingRequest& request);

}  // namespace facewright::cli
