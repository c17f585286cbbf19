// Times the stages of a job.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "facewright/sizing.hpp"

namespace facewright {

class Stopwatch {
 public:
  /// Ends a stage that began when the last one ended.
  void lap(std::string stage) {
    const Clock::time_point began = std::exchange(last_lap_, Clock::now());
    stages_.push_back({std::move(stage), seconds_since(began)});
  }

  /// The same, once the executor's queued work is done.
  void lap(const Executor& executor, std::string stage) {
    executor.synchronise();
    lap(std::move(stage));
  }

  /// The same, for a stage that timed its own parts.
  void lap(std::span<const StageTime> parts) {
    last_lap_ = Clock::now();
    stages_.append_range(parts);
  }

  const std::vector<StageTime>& stages() const { return stages_; }
  double total() const { return seconds_since(start_); }

 private:
  using Clock = std::chrono::steady_clock;
  static double seconds_since(Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  }

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_lap_ = start_;
  std::vector<StageTime> stages_;
};

}  // namespace facewright
