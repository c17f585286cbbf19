#include "host/io/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace facewright::io {
namespace {

/// `call` is pread or pwrite, either of which may do only a part.
template <class Call, class Byte>
void transfer_all(Call call, const Descriptor& file, Index first, std::span<Byte> bytes,
                  const std::filesystem::path& path) {
  for (Index offset = first * Index{sizeof(double)}; !bytes.empty();) {
    const ssize_t count = call(file.number(), bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_to_write(path, count < 0 ? last_error() : make_error_code(std::errc::io_error));
    bytes = bytes.subspan(count);
    offset += count;
  }
}

}  // namespace

SpillFile::SpillFile(const std::filesystem::path& folder)
    : path_(folder / "correspondences"),
      descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
  if (!descriptor_.is_open()) fail_to_write(path_, last_error());
  ::unlink(path_.c_str());
}

void SpillFile::write(Index first, std::span<const double> values) {
  transfer_all(::pwrite, descriptor_, first, std::as_bytes(values), path_);
}

void SpillFile::read(Index first, std::span<double> values) const {
  transfer_all(::pread, descriptor_, first, std::as_writable_bytes(values), path_);
}

}  // namespace facewright::io
