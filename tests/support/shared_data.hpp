// Real and published data that cannot be kept in this repository.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace facewright::test {

/// Skips the test unless FACEWRIGHT_DATA names the folder that holds data/.
class SharedDataTest : public testing::Test {
 protected:
  void SetUp() override {
    const char* root = std::getenv("FACEWRIGHT_DATA");
    if (root == nullptr) GTEST_SKIP() << "FACEWRIGHT_DATA is not set";
    root_ = root;
  }

  std::filesystem::path data(const std::filesystem::path& name) const { return root_ / "data" / name; }

 private:
  std::filesystem::path root_;
};

}  // namespace facewright::test
