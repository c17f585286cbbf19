// How much more memory this process can take without swapping, failing or being killed.
#pragma once

#include <cstddef>

namespace facewright::kernels {

std::size_t free_host_memory();

}  // namespace facewright::kernels
