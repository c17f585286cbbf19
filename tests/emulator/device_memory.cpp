#include "tests/emulator/device_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "facewright/error.hpp"
#include "tests/emulator/grid.hpp"

namespace facewright::emulator {
namespace {

const std::size_t page = sysconf(_SC_PAGESIZE);

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace

DeviceMemory::~DeviceMemory() {
  for (const auto& [start, allocation] : allocations_) munmap(allocation.pages.data(), allocation.pages.size() + page);
}

void* DeviceMemory::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  if (bytes > free_) throw DeviceError("the emulated GPU is out of memory");
  const std::size_t length = round_up(bytes, page);
  void* const mapped = mmap(nullptr, length + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  std::memset(mapped, 0xff, length);
  mprotect(mapped, length + page, PROT_NONE);

  const std::span pages(static_cast<std::byte*>(mapped), length);
  std::byte* const start = pages.last(round_up(bytes, sizeof(double))).data();
  allocations_[start] = {pages, bytes};
  free_ -= bytes;
  return start;
}

void DeviceMemory::release(void* memory) {
  if (memory == nullptr) return;
  const Allocation allocation = allocations_.at(static_cast<std::byte*>(memory));
  allocations_.erase(static_cast<std::byte*>(memory));
  munmap(allocation.pages.data(), allocation.pages.size() + page);
  free_ += allocation.bytes;
}

DeviceMemory::Access::Access(const DeviceMemory& memory, const std::vector<const void*>& pointers) {
  for (const void* pointer : pointers) {
    if (pointer == nullptr) continue;
    const auto* const address = static_cast<const std::byte*>(pointer);
    auto found = memory.allocations_.upper_bound(address);
    if (found == memory.allocations_.begin() || address > std::prev(found)->first + std::prev(found)->second.bytes) {
      throw Fault("the GPU was handed a pointer that is not into its memory");
    }
    opened_.push_back((--found)->second.pages);
  }
  for (const auto pages : opened_) mprotect(pages.data(), pages.size(), PROT_READ | PROT_WRITE);
}

DeviceMemory::Access::~Access() {
  for (const auto pages : opened_) mprotect(pages.data(), pages.size(), PROT_NONE);
}

// Linux puts the heap, the stack and mappings between 2⁴⁵ and 2⁴⁸. No count is that large, and no double that small.
std::vector<const void*> pointers_in(const void* argument, std::size_t bytes) {
  std::vector<const void*> words(bytes / sizeof(void*));
  std::memcpy(static_cast<void*>(words.data()), argument, words.size() * sizeof(void*));
  std::erase_if(words, [](const void* word) {
    const auto address = reinterpret_cast<std::uintptr_t>(word);
    return address >> 45 == 0 || address >> 48 != 0;
  });
  return words;
}

}  // namespace facewright::emulator
