#include "host/cli/arguments.hpp"

#include <cmath>

namespace facewright::cli {

void add_input(CLI::App& app, const char* name, std::filesystem::path& path, const char* help) {
  app.add_option(name, path, help)->required()->option_text(" ");
}

void add_output_folder(CLI::App& app, std::filesystem::path& folder) {
  app.add_option("-o,--output", folder, "The folder for the results")->required()->option_text("DIR");
}

void add_execution(CLI::App& app, ExecutorOptions& options) {
  add_choice(app, "--device", options.device, std::array{Device::automatic, Device::cpu, Device::cuda},
             "auto takes a working GPU when the job repays its start-up");
  add_whole_number(app, "--threads", options.threads, "CPU threads; 0 means every core");
  const auto set_memory = [&options](double mebibytes) {
    if (std::isnan(mebibytes) || mebibytes < 1 || mebibytes > 1e9)
      throw CLI::ValidationError("--memory", "give 1M or more");
    options.working_memory = static_cast<std::size_t>(mebibytes * (1 << 20));
  };
  const std::map<std::string, double> units = {{"m", 1},    {"mb", 1},    {"mib", 1},
                                               {"g", 1024}, {"gb", 1024}, {"gib", 1024}};
  app.add_option_function<double>("--memory", set_memory, "Working memory, beyond the faces themselves: 512M, 4G, ...")
      ->transform(CLI::AsNumberWithUnit(units))
      ->option_text("SIZE");
}

void add_units_and_codes(CLI::App& app, FolderJob& job) {
  add_choice(app, "--units", job.reading.units, std::array{Units::mm, Units::cm, Units::m, Units::in},
             "The input's unit of length");
  app.add_option("--missing", job.reading.missing, "A code that stands for a missing value; may be repeated")
      ->allow_extra_args(false)
      ->option_text("CODE");
}

void add_unused_seed(CLI::App& app) {
  const auto check = [](const std::string& text) {
    std::uint64_t seed = 0;
    read_whole_number("--seed", text, seed);
  };
  app.add_option_function<std::string>("--seed", check, "Has no effect on this command")->option_text("N");
}

CLI::Option* add_ranges(CLI::App& app, std::optional<Ranges>& target) {
  const auto set_ranges = [&target](const std::vector<double>& ranges) {
    if (ranges.size() != 2) throw CLI::ValidationError("--range", "give two lengths, such as 33.6,17.7");
    target = {ranges[0], ranges[1]};
  };
  return app.add_option_function<std::vector<double>>("--range", set_ranges, "The variogram's ranges in mm")
      ->delimiter(',')
      ->allow_extra_args(false);
}

CLI::Option* add_mode_count(CLI::App& app, ModeCount& count) {
  const auto read = [&count](const std::string& text) {
    count.all = text == "all";
    if (!count.all) read_whole_number("--count", text, count.each_end);
  };
  return app.add_option_function<std::string>("--count", read, "Modes at each end of the spectrum, or the whole of it")
      ->option_text(fmt::format("K|all [{}]", count.each_end));
}

}  // namespace facewright::cli
