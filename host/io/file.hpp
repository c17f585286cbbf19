// Open files. Every failure throws, and names the file and the cause.
#pragma once

#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "facewright/array.hpp"

namespace facewright::io {

/// Owns a POSIX file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  /// False if the system reports a late failure.
  bool close() noexcept;

 private:
  int number_;
};

/// Threads may read it at once. It is not mapped: a mapping would count towards resident memory, and would turn a
/// failing disk into a crash.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  Index size() const { return size_; }
  void read(Index offset, std::span<char> bytes) const;
  /// Its first bytes, or all of it.
  std::string text(Index most_bytes = std::numeric_limits<Index>::max()) const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::string name_;
  Descriptor descriptor_;
  Index size_ = 0;
};

class OutputFile {
 public:
  /// Messages call the file by its `destination`, which is where it will be moved once it is whole.
  OutputFile(const std::filesystem::path& path, std::filesystem::path destination);

  void write(std::string_view bytes);
  /// The file is whole only if this returns.
  void close();

  /// For a library that opens the file itself.
  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& destination() const { return destination_; }

 private:
  std::filesystem::path path_, destination_;
  Descriptor descriptor_;
};

/// Asks the system to fetch a file in the background. Any fault is left for whoever reads it.
void read_ahead(const std::filesystem::path& path);

/// Each throws InputError.
[[noreturn]] void refuse_file(const InputFile& file, std::string_view cause);
[[noreturn]] void refuse_line(const InputFile& file, Index line, std::string_view cause);

/// Throws OutputError.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::error_code cause);

/// What errno holds.
std::error_code last_error();

}  // namespace facewright::io
