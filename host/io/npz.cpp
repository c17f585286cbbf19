#include "host/io/npz.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "facewright/error.hpp"
#include "host/io/npy_writer.hpp"

namespace facewright::io {
namespace {

/// minizip counts bytes in an int.
constexpr std::size_t zip_piece_bytes = std::size_t{1} << 28;

std::string shape_text(const Shape& shape) {
  return fmt::format("{}{}", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

/// The numbers that follow a key of an array's header, up to a closing mark.
Shape numbers_after(std::string_view header, std::string_view key, char closing) {
  Shape numbers;
  const std::size_t start = header.find(key);
  if (start == std::string_view::npos) return numbers;
  std::string_view rest = header.substr(start + key.size());
  rest = rest.substr(0, rest.find(closing));
  for (const char* at = rest.data(); at < std::to_address(rest.end()); ++at) {
    Index number = 0;
    const auto [end, error] = std::from_chars(at, std::to_address(rest.end()), number);
    if (error == std::errc{}) numbers.push_back(number), at = end - 1;
  }
  return numbers;
}

[[noreturn]] void refuse_array(const std::string& name, std::string_view fault) {
  throw InputError(fmt::format("its array {} {}", name, fault));
}

}  // namespace

NpzWriter::NpzWriter(OutputFile file)
    : file_(std::move(file)),
      zip_(zipOpen64(file_.path().c_str(), APPEND_STATUS_CREATE), [](void* zip) { zipClose(zip, nullptr); }) {
  check(zip_ ? ZIP_OK : ZIP_ERRNO);
}

void NpzWriter::check(int status) const {
  if (status != ZIP_OK)
    fail_to_write(file_.destination(), status == ZIP_ERRNO ? last_error() : make_error_code(std::errc::io_error));
}

void NpzWriter::add_bytes(const std::string& name, std::string_view type, const Shape& shape,
                          std::span<const std::byte> bytes) {
  // A fixed date makes one model one file, byte for byte.
  const zip_fileinfo facts{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  constexpr int stored = 0;
  const int is_large = bytes.size() >= std::size_t{1} << 31 ? 1 : 0;
  check(zipOpenNewFileInZip64(zip_.get(), (name + ".npy").c_str(), &facts, nullptr, 0, nullptr, 0, nullptr, stored, 0,
                              is_large));
  const std::string header = npy_header(type, shape_text(shape));
  check(zipWriteInFileInZip(zip_.get(), header.data(), header.size()));
  for (std::size_t done = 0; done < bytes.size(); done += zip_piece_bytes)
    check(zipWriteInFileInZip(zip_.get(), &bytes[done], std::min(zip_piece_bytes, bytes.size() - done)));
  check(zipCloseFileInZip(zip_.get()));
}

void NpzWriter::add_texts(const std::string& name, std::span<const std::string> texts) {
  std::size_t longest = 1;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  std::string bytes;
  for (const std::string& text : texts) bytes.append(text).append(longest - text.size(), '\0');
  add_bytes(name, fmt::format("|S{}", longest), {std::ssize(texts)}, std::as_bytes(std::span(bytes)));
}

void NpzWriter::close() {
  check(zipClose(zip_.release(), nullptr));
  file_.close();
}

NpzReader::NpzReader(const InputFile& file)
    : file_bytes_(file.size()), zip_(unzOpen64(file.name().c_str()), [](void* zip) { unzClose(zip); }) {
  if (!zip_) throw InputError("it is not a whole .npz file");
}

NpzReader::Layout NpzReader::open(const std::string& name, std::string_view type, const Shape& shape) {
  constexpr int case_matters = 1;
  constexpr Index greatest_compression = 50;
  unz_file_info64 facts{};
  if (unzLocateFile(zip_.get(), (name + ".npy").c_str(), case_matters) != UNZ_OK) refuse_array(name, "is missing");
  if (unzGetCurrentFileInfo64(zip_.get(), &facts, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      std::cmp_greater(facts.uncompressed_size, greatest_compression * file_bytes_) ||
      unzOpenCurrentFile(zip_.get()) != UNZ_OK)
    refuse_array(name, "cannot be read");
  std::array<unsigned char, 10> start{};
  fill(name, std::as_writable_bytes(std::span(start)));
  std::string header(start[8] + 256 * start[9], '\0');
  fill(name, std::as_writable_bytes(std::span(header)));

  const Shape item = numbers_after(header, "'descr': '", '\''), found = numbers_after(header, "'shape': (", ')');
  const bool is_suitable =
      header.contains(fmt::format("'descr': '{}", type)) && header.contains("'fortran_order': False") &&
      item.size() == 1 && item[0] > 0 && (type == "|S" || item[0] == type.back() - '0') &&
      std::ranges::equal(shape, found, [](Index wanted, Index extent) { return wanted < 0 || wanted == extent; });
  if (!is_suitable) refuse_array(name, "is of the wrong type or shape");
  const Index bytes = static_cast<Index>(facts.uncompressed_size) - std::ssize(start) - std::ssize(header);
  auto promised = static_cast<double>(item[0]);
  for (const Index extent : found) promised *= static_cast<double>(extent);
  if (promised != static_cast<double>(bytes)) refuse_array(name, "is not as long as it says");
  return {item[0], bytes};
}

void NpzReader::fill(const std::string& name, std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += zip_piece_bytes) {
    const std::size_t count = std::min(zip_piece_bytes, bytes.size() - done);
    if (std::cmp_not_equal(unzReadCurrentFile(zip_.get(), &bytes[done], count), count))
      refuse_array(name, "is cut short");
  }
}

void NpzReader::finish(const std::string& name, std::span<std::byte> bytes) {
  fill(name, bytes);
  if (unzCloseCurrentFile(zip_.get()) != UNZ_OK) refuse_array(name, "fails its checksum");
}

std::vector<std::string> NpzReader::read_texts(const std::string& name) {
  const auto [length, bytes] = open(name, "|S", {-1});
  std::string all(bytes, '\0');
  finish(name, std::as_writable_bytes(std::span(all)));
  std::vector<std::string> texts(bytes / length);
  for (Index i = 0; i < std::ssize(texts); ++i) {
    const std::string_view padded = std::string_view(all).substr(i * length, length);
    texts[i] = padded.substr(0, padded.find('\0'));
  }
  return texts;
}

}  // namespace facewright::io
