#include "kernels/cpu/lane_order.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/math/sets.hpp"

namespace facewright::kernels {

void order_by_size(const Sets& sets, Index* order) {
  std::iota(order, order + sets.count, 0);
  if (sets.sizes == nullptr) return;
  std::stable_sort(order, order + sets.count, [&](Index a, Index b) { return size_of(sets, a) > size_of(sets, b); });
}

}  // namespace facewright::kernels
