#include "host/cli/commands.hpp"

#include <fmt/core.h>

#include "host/cli/interrupt.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cli/results.hpp"

namespace facewright::cli {

Answer folder_answer(const Outcome& outcome, const std::string& result, std::span<const Rejection> rejected,
                     const FolderJob& job, std::string_view noun) {
  return {outcome, fmt::format("{}Results are in {}\n", result, job.output.string()),
          show(rejected, job.output / "rejected.csv", noun)};
}

Answer Commands::run(bool show_progress) const {
  ProgressBar bar(show_progress);
  execution_->on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  execution_->stop = stop_on_interrupt();
  return chosen_();
}

}  // namespace facewright::cli
