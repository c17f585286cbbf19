// Scattered runs of host memory, read as if they lay end to end.
#pragma once

#include <vector>

#include "kernels/core/backend.hpp"

namespace facewright::kernels {

class Pieces {
 public:
  explicit Pieces(std::span<const Bytes> pieces);

  std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  /// Copies `count` bytes from `offset` on. One thread cannot fill a PCIe link, so all share the work.
  void copy(const Workers& workers, std::size_t offset, std::size_t count, void* destination) const;

 private:
  std::span<const Bytes> pieces_;
  std::vector<std::size_t> ends_;
};

void copy_bytes(const Workers& workers, const void* source, std::size_t count, void* destination);

}  // namespace facewright::kernels
