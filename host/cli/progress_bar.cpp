#include "host/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace facewright::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";
constexpr auto redraw_interval = std::chrono::milliseconds(100);

std::string bar(Index done, Index total) {
  constexpr Index cells = 30;
  done = std::min(done, total);
  return fmt::format("[{:<{}}] {:3}%", std::string(cells * done / total, '#'), cells, 100 * done / total);
}

}  // namespace

ProgressBar::ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (!stage_.empty()) std::fputs(wipe_line, stderr);
}

void ProgressBar::show(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (!visible_ || (progress.stage == stage_ && now - drawn_at_ < redraw_interval)) return;
  stage_ = progress.stage;
  drawn_at_ = now;
  const std::string gauge = progress.total > 0 ? bar(progress.done, progress.total) : "...";
  std::fputs(fmt::format("{}{:<20} {}", wipe_line, stage_, gauge).c_str(), stderr);
}

}  // namespace facewright::cli
