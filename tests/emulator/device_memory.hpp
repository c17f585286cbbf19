// The emulated GPU's memory. It starts as NaN, ends at a guard page, and faults if the host touches it.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

namespace facewright::emulator {

class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t capacity) : free_(capacity) {}
  ~DeviceMemory();
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;

  /// Throws DeviceError when the GPU is full.
  void* allocate(std::size_t bytes);
  void release(void* memory);

  /// Opens the allocations that some pointers point into, for as long as it lives. Throws Fault on one that is neither
  /// null nor the device's.
  class Access {
   public:
    Access(const DeviceMemory& memory, const std::vector<const void*>& pointers);
    ~Access();
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

   private:
    std::vector<std::span<std::byte>> opened_;
  };

 private:
  struct Allocation {
    std::span<std::byte> pages;  ///< Without the guard page
    std::size_t bytes;
  };

  std::map<const std::byte*, Allocation> allocations_;
  std::size_t free_;
};

/// The words of a kernel's argument that can only be pointers.
std::vector<const void*> pointers_in(const void* argument, std::size_t bytes);

}  // namespace facewright::emulator
