#include "kernels/cuda/gpu.hpp"

#include <algorithm>
#include <deque>

#include "kernels/core/pieces.hpp"

namespace facewright::kernels {

Gpu::Gpu(std::unique_ptr<Driver> driver, Kernels* kernels, const ExecutorOptions& options)
    : Backend(options.threads),
      driver_(std::move(driver)),
      kernels_(kernels),
      working_memory_(driver_->limits().free_memory / 4 * 3) {
  if (options.working_memory > 0) working_memory_ = std::min(working_memory_, options.working_memory);
}

int Gpu::next_slot() { return slot_ = (slot_ + 1) % Driver::staging_slots; }

// The host fills one slot while the link empties another, and the GPU goes on computing.
void* Gpu::upload(std::span<const Bytes> pieces) {
  const Pieces source(pieces);
  Scratch<std::byte> memory(static_cast<std::byte*>(driver_->allocate(source.size(), Stream::upload)), {this});
  for (std::size_t sent = 0; sent < source.size();) {
    const int slot = next_slot();
    const auto staging = driver_->await_staging(slot);
    const std::size_t bytes = std::min(staging.size(), source.size() - sent);
    source.copy(workers(), sent, bytes, staging.data());
    driver_->copy_up(slot, memory.get() + sent, bytes);
    sent += bytes;
  }
  driver_->join_uploads();
  traffic_.uploaded += source.size();
  return memory.release();
}

void Gpu::download(const void* source, void* host, std::size_t bytes) {
  struct Copy {
    int slot;
    std::size_t offset, bytes;
  };
  std::deque<Copy> under_way;
  for (std::size_t asked = 0; asked < bytes || !under_way.empty();) {
    if (asked < bytes && std::ssize(under_way) < Driver::staging_slots) {
      const int slot = next_slot();
      const Copy copy{slot, asked, std::min(driver_->await_staging(slot).size(), bytes - asked)};
      driver_->copy_down(slot, static_cast<const std::byte*>(source) + asked, copy.bytes);
      under_way.push_back(copy);
      asked += copy.bytes;
    } else {
      const Copy copy = under_way.front();
      under_way.pop_front();
      copy_bytes(workers(), driver_->await_staging(copy.slot).data(), copy.bytes,
                 static_cast<std::byte*>(host) + copy.offset);
    }
  }
  traffic_.downloaded += bytes;
}

void Gpu::run(const Task& task) {
  std::visit(
      [&](const auto& held) {
        if constexpr (requires { driver_->run(held); }) {
          driver_->run(held);
        } else {
          kernels_(*this, task);
        }
      },
      task);
}

Index Gpu::scratch_items(Index wanted, std::size_t bytes_each) const {
  return std::max<Index>(1, std::min(wanted, static_cast<Index>(working_memory_ / 8 / bytes_each)));
}

}  // namespace facewright::kernels
