#include "kernels/cuda/size_classes.hpp"

#include <algorithm>
#include <vector>

#include "kernels/math/kriging_system.hpp"

namespace facewright::kernels {

void for_each_size_class(Gpu& gpu, const Sets& sets, const std::function<void(SizeClass)>& body) {
  constexpr int class_width = 8;
  if (sets.count == 0) return;
  if (sets.sizes == nullptr) return body({nullptr, 0, sets.count, sets.capacity});

  std::vector<int> sizes(sets.count);
  gpu.download(sets.sizes, sizes.data(), sizes.size() * sizeof(int));
  Sets on_host = sets;
  on_host.sizes = sizes.data();
  // With the drift's terms, the largest set of each class fills whole tiles.
  std::vector<std::vector<int>> classes(divide_up(sets.capacity + drift_terms, class_width) + 1);
  for (int set = 0; set < sets.count; ++set) {
    classes[divide_up(size_of(on_host, set) + drift_terms, class_width)].push_back(set);
  }
  for (int k = 0; k < std::ssize(classes); ++k) {
    if (classes[k].empty()) continue;
    const Bytes bytes = std::as_bytes(std::span(classes[k]));
    const Gpu::Scratch<int> members(static_cast<int*>(gpu.upload({&bytes, 1})), {&gpu});
    body({members.get(), 0, std::ssize(classes[k]), std::min(k * class_width - drift_terms, sets.capacity)});
  }
}

}  // namespace facewright::kernels
