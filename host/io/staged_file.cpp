#include "host/io/staged_file.hpp"

#include <fmt/core.h>

#include <random>

#include "facewright/error.hpp"

namespace facewright::io {

namespace fs = std::filesystem;

StagedFile::StagedFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code error;
  // Moving a file onto a link or a device would replace it, not write through it.
  target_ = fs::weakly_canonical(fs::current_path() / destination_, error);
  if (!error && fs::exists(target_, error) && !fs::is_regular_file(target_, error)) {
    throw OutputError(fmt::format("cannot write {}: it is not an ordinary file", destination_.string()));
  }
  if (!error) fs::create_directories(target_.parent_path(), error);
  if (error) fail_to_write(destination_, error);
  staged_ = target_.parent_path() / fmt::format(".facewright-{:08x}.part", std::random_device{}());
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  fs::remove(staged_, ignored);
}

void StagedFile::commit() const {
  std::error_code error;
  fs::rename(staged_, target_, error);
  if (error) fail_to_write(destination_, error);
}

}  // namespace facewright::io
