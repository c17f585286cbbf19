// One line of stderr, redrawn in place.
#pragma once

#include <chrono>
#include <string>

#include "facewright/executor.hpp"

namespace facewright::cli {

/// Draws nothing unless stderr is a terminal, and wipes its line when it is destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  bool visible_;
  std::string stage_;  ///< The last one drawn
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace facewright::cli
