#include "facewright/buffer.hpp"

#include "kernels/core/backend.hpp"

namespace facewright::detail {

void Release::operator()(void* memory) const noexcept { backend->release(memory); }

Allocation allocate(const Executor& executor, std::size_t bytes) {
  if (bytes == 0) return {};
  return {executor.backend()->allocate(bytes), {executor.backend()}};
}

Allocation upload(const Executor& executor, const void* host, std::size_t bytes) {
  if (bytes == 0) return {};
  const kernels::Bytes whole(static_cast<const std::byte*>(host), bytes);
  return {executor.backend()->upload({&whole, 1}), {executor.backend()}};
}

void download(const Executor& executor, const void* source, void* host, std::size_t bytes) {
  if (bytes > 0) executor.backend()->download(source, host, bytes);
}

}  // namespace facewright::detail
