#include "host/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "facewright/error.hpp"

namespace facewright::io {

std::error_code last_error() { return {errno, std::generic_category()}; }

void read_ahead(const std::filesystem::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.is_open()) ::posix_fadvise(file.number(), 0, 0, POSIX_FADV_WILLNEED);
}

void refuse_file(const InputFile& file, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", file.name(), cause));
}

void refuse_line(const InputFile& file, Index line, std::string_view cause) {
  throw InputError(fmt::format("{}, line {}: {}", file.name(), line, cause));
}

void fail_to_write(const std::filesystem::path& path, std::error_code cause) {
  throw OutputError(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

bool Descriptor::close() noexcept { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

// Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()), descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!descriptor_.is_open() || ::fstat(descriptor_.number(), &status) != 0) fail(last_error().message());
  if (!S_ISREG(status.st_mode)) fail("it is not an ordinary file");
  size_ = status.st_size;
}

void InputFile::read(Index offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_.number(), bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail(count < 0 ? last_error().message() : "it shrank while it was being read");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

std::string InputFile::text(Index most_bytes) const {
  std::string bytes(std::min(size_, most_bytes), '\0');
  read(0, bytes);
  return bytes;
}

void InputFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("cannot read {}: {}", name_, cause));
}

OutputFile::OutputFile(const std::filesystem::path& path, std::filesystem::path destination)
    : path_(path),
      destination_(std::move(destination)),
      descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (!descriptor_.is_open()) fail_to_write(destination_, last_error());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_.number(), bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_write(destination_, last_error());
    bytes.remove_prefix(count);
  }
}

void OutputFile::close() {
  if (!descriptor_.close()) fail_to_write(destination_, last_error());
}

}  // namespace facewright::io
