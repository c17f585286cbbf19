// A file that replaces an earlier one only once it is whole.
#pragma once

#include <filesystem>

#include "host/io/file.hpp"

namespace facewright::io {

/// It is written under a hidden name beside its destination, and removed unless `commit` succeeds.
class StagedFile {
 public:
  /// Creates the folders above it. Throws OutputError.
  explicit StagedFile(std::filesystem::path destination);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// It must be closed before `commit`.
  OutputFile create() const { return {staged_, destination_}; }
  void commit() const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path target_;  ///< The destination, with links followed
  std::filesystem::path staged_;
};

}  // namespace facewright::io
