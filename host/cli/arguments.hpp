// Arguments that several commands take.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <charconv>

#include "facewright/jobs.hpp"

namespace facewright::cli {

template <class Values>
std::string names_of(const Values& values, std::string_view separator) {
  std::string names;
  for (const auto value : values) names.append(names.empty() ? "" : separator).append(name(value));
  return names;
}

/// Lets an option take the name of one of the values, and hands it on as that value's number.
template <class Enum, std::size_t Count>
CLI::Validator one_of(const std::array<Enum, Count>& values) {
  const auto translate = [values](std::string& text) -> std::string {
    const auto* found = std::ranges::find(values, text, [](Enum value) { return name(value); });
    if (found == values.end()) return fmt::format("{:?} is not one of {}", text, names_of(values, ", "));
    text = std::to_string(static_cast<int>(*found));
    return {};
  };
  return {translate, ""};
}

template <class Enum, std::size_t Count>
void add_choice(CLI::App& app, const char* flag, Enum& target, const std::array<Enum, Count>& values,
                const char* help) {
  app.add_option(flag, target, help)
      ->transform(one_of(values))
      ->option_text(fmt::format("{} [{}]", names_of(values, "|"), name(target)));
}

/// CLI11 alone would read 010 as octal, and -1 as a huge unsigned number.
template <class Integer>
void read_whole_number(const char* flag, const std::string& text, Integer& target) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, target);
  if (error == std::errc{} && stop == end) return;
  throw CLI::ValidationError(flag, fmt::format("{:?} is not a whole number within range", text));
}

template <class Integer>
void add_whole_number(CLI::App& app, const char* flag, Integer& target, const char* help) {
  const auto read = [&target, flag](const std::string& text) { read_whole_number(flag, text, target); };
  app.add_option_function<std::string>(flag, read, help)->option_text(fmt::format("N [{}]", target));
}

/// Values between commas. `form` is how the help shows them.
template <class T>
CLI::Option* add_list(CLI::App& app, const char* flag, std::vector<T>& target, const char* help,
                      const char* form = "") {
  return app.add_option(flag, target, help)->delimiter(',')->allow_extra_args(false)->option_text(form);
}

void add_input(CLI::App& app, const char* name, std::filesystem::path& path, const char* help);
void add_output_folder(CLI::App& app, std::filesystem::path& folder);
void add_execution(CLI::App& app, ExecutorOptions& options);
void add_units_and_codes(CLI::App& app, FolderJob& job);
/// Every command takes --seed, so that a script may always pass it.
void add_unused_seed(CLI::App& app);
CLI::Option* add_ranges(CLI::App& app, std::optional<Ranges>& target);
CLI::Option* add_mode_count(CLI::App& app, ModeCount& count);

}  // namespace facewright::cli
