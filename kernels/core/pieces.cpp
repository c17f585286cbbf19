#include "kernels/core/pieces.hpp"

#include <algorithm>
#include <cstring>

namespace facewright::kernels {

Pieces::Pieces(std::span<const Bytes> pieces) : pieces_(pieces) {
  ends_.reserve(pieces.size());
  for (const Bytes piece : pieces) ends_.push_back(size() + piece.size());
}

void Pieces::copy(const Workers& workers, std::size_t offset, std::size_t count, void* destination) const {
  constexpr Index grain = Index{256} << 10;
  workers.for_ranges(static_cast<Index>(count), grain, [&](Index first, Index last) {
    std::size_t at = offset + first;
    const std::size_t end = offset + last;
    for (auto piece = std::ranges::upper_bound(ends_, at) - ends_.begin(); at < end; ++piece) {
      const Bytes rest = pieces_[piece].last(ends_[piece] - at);
      const std::size_t length = std::min(rest.size(), end - at);
      if (length > 0) std::memcpy(static_cast<std::byte*>(destination) + (at - offset), rest.data(), length);
      at += length;
    }
  });
}

void copy_bytes(const Workers& workers, const void* source, std::size_t count, void* destination) {
  const Bytes whole(static_cast<const std::byte*>(source), count);
  Pieces({&whole, 1}).copy(workers, 0, count, destination);
}

}  // namespace facewright::kernels
