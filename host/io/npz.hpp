// NumPy's .npz: a ZIP file of named arrays, each little-endian and in C order.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "host/io/file.hpp"

namespace facewright::io {

using Shape = std::vector<Index>;

template <class T>
inline constexpr std::string_view npy_type{};
template <>
inline constexpr std::string_view npy_type<double> = "<f8";
template <>
inline constexpr std::string_view npy_type<std::int32_t> = "<i4";
template <>
inline constexpr std::string_view npy_type<std::uint8_t> = "|u1";

using ZipHandle = std::unique_ptr<void, void (*)(void*)>;

/// Every failure throws OutputError.
class NpzWriter {
 public:
  explicit NpzWriter(OutputFile file);

  /// Each of the values is made of one or more T.
  template <class T, class Range>
  void add(const std::string& name, const Shape& shape, const Range& values) {
    add_bytes(name, npy_type<T>, shape, std::as_bytes(std::span(values)));
  }
  /// As byte strings.
  void add_texts(const std::string& name, std::span<const std::string> texts);
  /// The file is whole only if this returns.
  void close();

 private:
  void add_bytes(const std::string& name, std::string_view type, const Shape& shape, std::span<const std::byte> bytes);
  void check(int status) const;

  OutputFile file_;
  ZipHandle zip_;
};

/// Every failure throws InputError, whose message gives only the cause.
class NpzReader {
 public:
  explicit NpzReader(const InputFile& file);

  /// An extent of -1 may be any.
  template <class T, class Container>
  Container read(const std::string& name, const Shape& shape) {
    const Index bytes = open(name, npy_type<T>, shape).bytes;
    Container values(bytes / sizeof(typename Container::value_type));
    finish(name, std::as_writable_bytes(std::span(values)));
    return values;
  }
  std::vector<std::string> read_texts(const std::string& name);

 private:
  struct Layout {
    Index item_bytes, bytes;
  };
  Layout open(const std::string& name, std::string_view type, const Shape& shape);
  void fill(const std::string& name, std::span<std::byte> bytes);
  void finish(const std::string& name, std::span<std::byte> bytes);

  Index file_bytes_;
  ZipHandle zip_;
};

}  // namespace facewright::io
