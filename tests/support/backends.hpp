// Runs a test once on every back end, whose name ends the test's: Backends/Energy.MatchesInverse/avx2.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <ostream>
#include <span>

#include "facewright/executor.hpp"

namespace facewright::test {

struct BackendEntry {
  const char* name;
  /// Throws DeviceError if this machine cannot run it.
  Executor (*open)(const ExecutorOptions& options);
};

std::span<const BackendEntry> all_backends();

inline std::ostream& operator<<(std::ostream& out, const BackendEntry& backend) { return out << backend.name; }

/// The CPU at its best: what a back end is compared with, and what the large tests run on.
Executor cpu(ExecutorOptions options = {});

/// Skips a back end that this machine lacks. With FACEWRIGHT_REQUIRE_GPU=1, a missing GPU is a failure.
/// An emulated GPU takes milliseconds a face, so keep to a few dozen faces and a few restarts.
class BackendTest : public testing::TestWithParam<BackendEntry> {
 protected:
  void SetUp() override;

  const Executor& executor() const { return *executor_; }
  /// Another executor on the same back end.
  static Executor open(const ExecutorOptions& options) { return GetParam().open(options); }

 private:
  std::optional<Executor> executor_;
};

}  // namespace facewright::test

/// Declares a suite for TEST_P.
// NOLINTBEGIN(bugprone-macro-parentheses): a class's name takes none
#define FW_BACKEND_SUITE(Suite)                                                                    \
  class Suite : public ::facewright::test::BackendTest {};                                         \
  INSTANTIATE_TEST_SUITE_P(Backends, Suite, testing::ValuesIn(::facewright::test::all_backends()), \
                           testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
