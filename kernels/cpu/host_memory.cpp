#include "kernels/cpu/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace facewright::kernels {
namespace {

/// The number after a word in one of the kernel's files, or its first number if the word is empty.
std::optional<std::size_t> kernel_figure(const char* path, const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::size_t figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

}  // namespace

std::size_t free_host_memory() {
  constexpr std::size_t kibibyte = 1024;
  std::size_t free = std::numeric_limits<std::size_t>::max();
  const auto keep_within = [&](std::optional<std::size_t> limit, const char* used_key) {
    const std::size_t used = kernel_figure("/proc/self/status", used_key).value_or(0) * kibibyte;
    if (limit) free = std::min(free, *limit - std::min(*limit, used));
  };
  if (const auto available = kernel_figure("/proc/meminfo", "MemAvailable:")) free = *available * kibibyte;
  // A container's limit, under either version of cgroups; and ulimit -v.
  keep_within(kernel_figure("/sys/fs/cgroup/memory.max"), "VmRSS:");
  keep_within(kernel_figure("/sys/fs/cgroup/memory/memory.limit_in_bytes"), "VmRSS:");
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) keep_within(limit.rlim_cur, "VmSize:");
  return free;
}

}  // namespace facewright::kernels
